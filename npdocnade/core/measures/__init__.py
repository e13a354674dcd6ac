"""Search over vectors, and measures of how good they are."""
