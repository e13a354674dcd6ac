"""The HTML report of a topic model."""
