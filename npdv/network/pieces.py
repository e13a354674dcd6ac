"""Cut long documents into pieces, so that one document can fill many lanes. P pieces."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from npdocnade.text.ragged import Ragged


class Pieces(NamedTuple):
    texts: Ragged
    owners: np.ndarray  # (P,) the document that each piece is from
    before: np.ndarray  # (P,) the word before each piece, which is its first input


def cut(documents: Ragged, size: int, end: int | None) -> Pieces:
    """Divide each document into the fewest equal pieces of at most `size`; 0 keeps it whole.

    Each cut then moves to just after the nearest `end` of a sentence, if one is less than a quarter
    of `size` away. That is too little to cross another cut or to leave the document, so a
    document's pieces do not depend on its neighbours. An empty document has no piece.
    """
    lengths = documents.lengths
    counts = _count_pieces(lengths, size)
    owners = np.repeat(np.arange(len(documents)), counts)
    ranks = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
    starts = documents.offsets[owners] + ranks * lengths[owners] // counts[owners]
    if end is not None and ranks.any():
        nearest = _nearest(np.flatnonzero(np.r_[True, documents.words == end]), starts)
        starts = np.where((ranks > 0) & (np.abs(nearest - starts) < size // 4), nearest, starts)
    # A document is read as a ring: its last token, a sentence end, comes before its first.
    before = documents.words[np.where(ranks > 0, starts, documents.offsets[owners + 1]) - 1]
    return Pieces(Ragged(documents.words, np.append(starts, len(documents.words))), owners, before)


def groups_by_length(documents: Ragged, lanes: int, size: int = 0) -> Iterator[np.ndarray]:
    """The indices of the documents that have words, longest first, in groups that fill `lanes`.

    Each piece of this `size` takes a lane. A document with more pieces than `lanes` comes alone.
    """
    order = np.argsort(-documents.lengths, kind="stable")[: np.count_nonzero(documents.lengths)]
    counts = _count_pieces(documents.lengths[order], size)
    owners = Ragged.from_lengths(np.repeat(order, counts), counts)  # of each lane, by document
    return (block.words[block.offsets[:-1]] for block in owners.blocks(lanes))


def _count_pieces(lengths: np.ndarray, size: int) -> np.ndarray:
    return -(-lengths // size) if size else np.minimum(lengths, 1)


def _nearest(marks: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The nearest of the sorted `marks` to each place, or the earlier of two."""
    return marks[np.searchsorted((marks[:-1] + marks[1:]) / 2, places)]
