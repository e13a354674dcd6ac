"""Adapted parameters -> the document vector: equations 1 to 3, and section 3.1 for the RNN.

A part is a parameter, or a list of parts that are each scaled to length 1 (the paper's n) and
joined. B documents.
"""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from npdocnade.nn.gradients import Params
from npdocnade.nn.layers import unit_rows

from ..reference.vectors import Recipe
from .adapt import WORD_BIAS
from .reduction import Projection, reduced_width

COMPOUNDS = {
    "d_m": ("b_a", "b_c"),  # equation 1
    "b_a": ("b_f", "b_i", "b_o", "b_g", "b_l"),  # equation 2
    "b_m": ("b_f", "b_i", "b_o", "b_g"),  # equation 3
}
REDUCED = "k_r"
MATRICES = {"h": "H", "k": "K", REDUCED: "K"}  # h = vec(H), k = vec(K)


def split_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """'h-k' or 'h,k' -> ('h', 'k')."""
    listed = re.split(r"[-,\s]+", names) if isinstance(names, str) else names
    return tuple(dict.fromkeys(name for name in listed if name))


def parameters_of(parts: Iterable[str]) -> tuple[str, ...]:
    """The parameters that `parts` are made of, in the order of the vector."""
    names: tuple[str, ...] = ()
    for part in parts:
        inner = COMPOUNDS.get(part)
        names += parameters_of(inner) if inner else (MATRICES.get(part, part),)
    return names


def width_of(parts: tuple[str, ...], shapes: Mapping[str, tuple[int, ...]]) -> int:
    """Entries in a vector of `parts`, for parameters of these `shapes`."""
    whole = parameters_of(part for part in parts if part != REDUCED)
    reduced = reduced_width(*shapes["K"]) if REDUCED in parts else 0
    return reduced + sum(int(np.prod(shapes[name])) for name in whole)


def vectorize(adapted: Params, parent: Params, how: Recipe, word_rows: np.ndarray) -> np.ndarray:
    """(B, width) from each document's `adapted` parameters, which have a leading axis of B.

    The paper prints the parameters themselves. They are nearly the same for every document, so
    unless `how.printed` their change from the `parent` is used. b_w is stored class by class, and
    `word_rows` (V,) puts it in the order of the vocabulary.
    """

    def vector(part: str) -> np.ndarray:
        if part in COMPOUNDS:
            return joined(COMPOUNDS[part])
        name = MATRICES.get(part, part)
        if part == REDUCED:
            return Projection(*how.projection)(adapted[name] - parent[name])
        values = adapted[name] if how.printed else adapted[name] - parent[name]
        if name == WORD_BIAS:
            return values[:, word_rows]
        return values if values.ndim == 2 else values.mT.reshape(len(values), -1)  # by column

    def joined(parts: tuple[str, ...]) -> np.ndarray:
        return np.hstack([unit_rows(vector(part)) for part in parts])

    if how.printed and set(how.parts) <= {"h", "k"}:  # section 3.1 has no n()
        return np.hstack([vector(part) for part in how.parts])
    is_equation = len(how.parts) == 1 and how.parts[0] in COMPOUNDS
    return vector(how.parts[0]) if is_equation else joined(how.parts)
