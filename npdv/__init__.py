"""Document vectors from adapted language models."""
