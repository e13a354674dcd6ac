"""The HTML report of a corpus's document vectors."""
