"""Pickles of release 6fcea82 name this class here."""

from .adaptation.reduction import Projection

__all__ = ["Projection"]
