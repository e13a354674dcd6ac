"""The class-factorized recurrent language model."""

from .network import LanguageModel

__all__ = ["LanguageModel"]  # pickles of release 6fcea82 name it here
