"""Cut documents into the windows of truncated BPTT: T steps of B lanes side by side."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from npdocnade.text.ragged import Ragged


class Window(NamedTuple):
    """Each array is (T, B)."""

    inputs: np.ndarray  # the word before each target
    targets: np.ndarray
    fresh: np.ndarray  # True at a document's first word, where the state starts from zero
    active: np.ndarray  # False past the end of a lane


def _window(documents: Ragged, owners: np.ndarray, positions: np.ndarray) -> Window:
    starts = documents.offsets[owners]
    lengths = documents.offsets[owners + 1] - starts
    places = np.minimum(positions, lengths - 1)
    # A document's last token is the end of a sentence, which is also the right input for its first.
    inputs = documents.words[starts + (places - 1) % lengths]
    return Window(inputs, documents.words[starts + places], positions == 0, positions < lengths)


def stream_windows(
    documents: Ragged, order: np.ndarray, n_lanes: int, length: int
) -> Iterator[tuple[Window, float]]:
    """For training: the documents in `order` end to end, dealt into equal lanes.

    Yields each window with the share of the stream that it completes.
    """
    ends = np.cumsum(documents.lengths[order])
    starts = ends - documents.lengths[order]
    lane_length = -(-int(ends[-1]) // n_lanes)
    for start in range(0, lane_length, length):
        stop = min(start + length, lane_length)
        places = np.arange(start, stop)[:, None] + lane_length * np.arange(n_lanes)
        ranks = np.minimum(np.searchsorted(ends, places, "right"), len(order) - 1)
        yield _window(documents, order[ranks], places - starts[ranks]), stop / lane_length


def document_windows(documents: Ragged, length: int) -> Iterator[Window]:
    """For scoring and adaptation: one lane per document; they must come longest first.

    A lane is dropped when its document ends, so the windows narrow and little work is wasted.
    """
    lengths = documents.lengths
    for start in range(0, lengths[0], length):
        positions = np.arange(start, min(start + length, lengths[0]))
        lanes = np.arange(np.count_nonzero(lengths > start))
        yield _window(documents, *np.broadcast_arrays(lanes, positions[:, None]))
