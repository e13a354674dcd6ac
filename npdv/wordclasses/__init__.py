"""Word classes, and the ways to find them."""

from .classes import WordClasses

__all__ = ["WordClasses"]  # pickles of release 6fcea82 name it here
