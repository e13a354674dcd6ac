"""Adaptation: each document trains its own copy of a few of the parent's parameters."""

from dataclasses import dataclass

import numpy as np

from npdocnade.core.nn.gradients import Params
from npdocnade.core.nn.optimizers import sgd
from npdocnade.core.ragged import Ragged
from npdocnade.core.training.allocator import recycle_large_arrays

from ..network.network import LanguageModel, reaches_below_classes
from ..network.windows import document_windows


@dataclass(frozen=True)
class Adaptation:
    unfrozen: tuple[str, ...]
    rate: float
    passes: int = 1
    window: int = 20
    # The state is forgotten at this word, the end of a sentence. A parent that remembers the
    # whole document adapts to it by itself, and leaves less for the parameters to record.
    reset_at: int | None = None


def adapt(model: LanguageModel, parent: Params, documents: Ragged, how: Adaptation) -> Params:
    """The unfrozen parameters of B documents, longest first, each with a leading axis of B.

    It is plain SGD on gradients summed over a window. Nothing couples the documents (clipping or
    a mean over the batch would), so each gets what it would get alone. `parent` is only read.
    """
    recycle_large_arrays()
    adapted = {name: np.repeat(parent[name][None], len(documents), 0) for name in how.unfrozen}
    with_words = reaches_below_classes(how.unfrozen)
    for _ in range(how.passes):
        state = None
        for window in document_windows(documents, how.window):
            if how.reset_at is not None:
                window = window._replace(fresh=window.inputs == how.reset_at)
            running = {name: copies[: window.inputs.shape[1]] for name, copies in adapted.items()}
            _, state, backward = model.forward(parent | running, window, state, with_words)
            sgd(running, backward(how.unfrozen), how.rate, {}, 0)
    return adapted
