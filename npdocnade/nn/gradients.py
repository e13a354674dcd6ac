"""Parameters and their gradients are dicts with the same keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from scipy import sparse


def distinct(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique(ids, return_inverse=True)` for row numbers (n,), by a table and not by sorting."""
    is_used = np.zeros(int(ids.max(initial=-1)) + 1, bool)
    is_used[ids] = True
    used = np.flatnonzero(is_used)
    place = np.empty(len(is_used), np.int32)
    place[used] = np.arange(len(used))
    return used, place.take(ids)


@dataclass(eq=False)
class RowGradient(NDArrayOperatorsMixin):
    """A gradient that is zero outside a few rows, as that of a table of word vectors is.

    The optimizers read only those rows. To any other code it behaves as the whole array.
    """

    rows: np.ndarray  # (used,) sorted, no repeats
    values: np.ndarray  # (used, width)
    n_rows: int = 0  # of the table; if that is not given, it ends with the last of `rows`

    @classmethod
    def of_lookup(cls, rows: np.ndarray, dlooked_up: np.ndarray, n_rows: int = 0) -> Self:
        """The gradient of `table[rows]`: a row that was read twice gets the sum."""
        used, local = distinct(rows)
        reads = (np.ones(len(rows), dlooked_up.dtype), local, np.arange(len(rows) + 1))
        return cls(used, sparse.csc_array(reads, shape=(len(used), len(rows))) @ dlooked_up, n_rows)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, RowGradient):
            return np.asarray(self) + other
        n_rows = max(self.n_rows, other.n_rows)
        if np.array_equal(self.rows, other.rows):
            return RowGradient(self.rows, self.values + other.values, n_rows)
        rows = np.concatenate([self.rows, other.rows])
        return RowGradient.of_lookup(rows, np.concatenate([self.values, other.values]), n_rows)

    __iadd__ = __add__

    def __len__(self) -> int:
        return self.n_rows or int(self.rows.max(initial=-1)) + 1

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        full = np.zeros((len(self), *self.values.shape[1:]), dtype or self.values.dtype)
        full[self.rows] = self.values
        return full

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        def whole(arrays: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(np.asarray(x) if isinstance(x, RowGradient) else x for x in arrays)

        targets = options.get("out", ())
        if targets:
            options["out"] = whole(targets)
        result = getattr(ufunc, method)(*whole(inputs), **options)
        for target, full in zip(targets, options.get("out", ()), strict=True):
            if isinstance(target, RowGradient):
                target._become(full)
        return result

    def __getitem__(self, index: Any) -> Any:
        return self._read_only()[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        full = np.asarray(self)
        full[index] = value
        self._become(full)

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(self._read_only())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(self._read_only(), name)

    def _read_only(self) -> np.ndarray:
        """The whole array is a copy, so writing to a view of it must fail and not be lost."""
        full = np.asarray(self)
        full.flags.writeable = False
        return full

    def _become(self, full: np.ndarray) -> None:
        """Take the result of work in place, as `gradient *= 2`, which may touch any row."""
        self.rows, self.values = np.arange(len(full)), full


Gradient = np.ndarray | RowGradient
Params = dict[str, np.ndarray]
Grads = dict[str, Gradient]


def values_of(gradient: Gradient) -> np.ndarray:
    """The array that holds the gradient's entries, for work in place."""
    return gradient.values if isinstance(gradient, RowGradient) else gradient


def dense(gradient: Gradient, parameter: np.ndarray) -> np.ndarray:
    """The gradient as an array of the parameter's shape."""
    if not isinstance(gradient, RowGradient):
        return gradient
    full = np.zeros_like(parameter)
    full[gradient.rows] = gradient.values
    return full


def accumulate(total: Grads, more: Grads) -> None:
    """Add `more` into `total`."""
    for name, gradient in more.items():
        if name in total:
            total[name] += gradient
        else:
            total[name] = gradient


def clip_norm(grads: Grads, limit: float) -> None:
    """Scale all gradients down together, in place, so that their joint norm is at most `limit`."""
    arrays = [values_of(gradient) for gradient in grads.values()]
    norm = np.sqrt(sum(float(np.vdot(array, array)) for array in arrays))
    if norm > limit:
        for array in arrays:
            array *= float(limit / norm)
