"""What a recurrent cell must provide. T steps, B documents, V words, n hidden units.

The package's own cells are in `network.CELLS`, and training, adaptation, the presets, model files,
--help and `npdv gradcheck` all follow from that. `rnn.py` is the shortest example. A user's cell
needs no entry there: `custom.py` makes a `Cell` from one step's forward and backward passes.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from npdocnade.nn.gradients import Params

from .affine import Backward, State


@dataclass(frozen=True, kw_only=True)
class Cell:
    # From V and n, each parameter's shape. The word table is U; K, Q, b_c and b_w are taken.
    # Matrices start random, and vectors at zero.
    shapes: Callable[[int, int], dict[str, tuple[int, ...]]]
    # run(params, words, fresh, state) reads `words` (T, B) on from `state`, which is zeroed where
    # `fresh` (T, B). It returns the outputs (T, B, n), the last state, and the backward pass. That
    # takes the outputs' gradient and the unfrozen names, and returns a gradient for each of those
    # that is the cell's own. An adaptable parameter may come with a leading axis of B, one copy
    # per document, and its gradient then has that axis too; `affine.py` handles both cases.
    run: Callable[[Params, np.ndarray, np.ndarray, State], tuple[np.ndarray, State, Backward]]
    state_arrays: int  # how many arrays (B, n) the state holds
    adaptable: tuple[str, ...]  # its parameters that a document may have its own copy of
    # The default vector: what is unfrozen, and the parts that are joined. Both may name the
    # output layers' parameters too.
    adapt: tuple[str, ...]
    parts: tuple[str, ...]
    n_classes: int = 500  # the default number of word classes
    epochs: int = 1  # the default number of passes that train the parent
    gains: Mapping[str, float] = field(default_factory=dict)  # scale a matrix's first values
