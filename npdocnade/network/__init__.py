"""The batched DocNADE network."""

from .network import Network

__all__ = ["Network"]  # pickles of release 6fcea82 name it here
