"""Pickles of release 6fcea82 name this class here."""

from .network.tree import WordTree

__all__ = ["WordTree"]
