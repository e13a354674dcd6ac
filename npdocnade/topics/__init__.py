"""Topics: how they are found, named, assigned, edited and compared."""

from .topics import Topics

__all__ = ["Topics"]  # pickles of release 6fcea82 name it here
