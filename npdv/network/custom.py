"""A user's own recurrent cell, written as one step. T steps, B documents, n hidden units."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from npdocnade.common.errors import InputError
from npdocnade.nn.custom import Custom
from npdocnade.nn.gradcheck import GradientCheck, check_layer
from npdocnade.nn.gradients import Grads, Params, RowGradient

from .affine import Backward, State, Unfrozen
from .cell import Cell

# The model's other arrays, the parts of a vector, and the inputs' rows in `check`.
TAKEN = ("U", "K", "Q", "b_c", "b_w", "b_a", "b_m", "d_m", "k", "k_r", "x", "h")
TAKEN_IN_FILE = ("header", "classes", "word_counts", "document_counts")
CHECKED_DOCUMENTS, CHECKED_UNITS = 3, 4  # they differ, so that a transposed array cannot pass


class CustomCell(Custom):
    """Your own recurrent cell, for `DocumentVectors(cell=...)`. docs/lesson-4-gru.md adds a GRU.

        forward(params, x, h)  ->  new h, cache
        backward(dh, cache)    ->  gradients of params, dx, gradient of the old h

    `x` holds the word vectors and `h` the state. Both are (B, n), with a row for each document.
    A cell with `state_arrays=2`, as the LSTM, has `h, c` and `dh, dc` in place of `h` and `dh`.
    The output layer reads `h`. If `backward` is None, the cache is a closure that takes `dh`.

    `shapes(n)` gives each parameter's shape, by name. A matrix starts random, and all documents
    share it. A bias starts at zero, and is what a document adapts. So it arrives with a row for
    each document, and its gradient has those rows too: do not sum them.
    """

    def __init__(
        self,
        name: str,
        forward: Callable[..., Any],
        backward: Callable[..., Any] | None,
        shapes: Callable[[int], Mapping[str, tuple[int, ...]]],
        state_arrays: int = 1,
    ) -> None:
        super().__init__(name, forward, backward)
        if not callable(shapes) or not (isinstance(state_arrays, int) and state_arrays >= 1):
            raise InputError(
                "`shapes` must be a function from the number of units to a dict of shapes, "
                "and `state_arrays` a whole number from 1"
            )
        self.shapes, self.state_arrays = shapes, state_arrays
        self._shapes(CHECKED_UNITS)

    def check(self, seed: int = 0) -> GradientCheck:
        """Compare one step's backward pass with finite differences. Print the result for a table.

        The rows are the parameters, `x`, and the old state: `h`, then `state[1]` and so on.
        """
        rng, B, n = np.random.default_rng(seed), CHECKED_DOCUMENTS, CHECKED_UNITS
        own = {name: s if len(s) == 2 else (B, *s) for name, s in self._shapes(n).items()}
        inputs = ["x", "h", *(f"state[{index}]" for index in range(1, self.state_arrays))]
        shapes = own | dict.fromkeys(inputs, (B, n))

        def forward(values: Params) -> tuple[Any, ...]:
            x, *state = (values[name] for name in inputs)
            new, step_backward = self.step({name: values[name] for name in own}, x, tuple(state))

            def backward(*dnew: np.ndarray) -> Params:
                grads, dx, dstate = step_backward(dnew)
                return grads | dict(zip(inputs, (dx, *dstate), strict=True))

            return *new, backward

        point = {name: rng.normal(0, 0.7, shape) for name, shape in shapes.items()}
        return check_layer(forward, None, point, outputs=self.state_arrays, seed=seed)

    def step(
        self, params: Params, x: np.ndarray, state: State
    ) -> tuple[State, Callable[[State], tuple[Params, np.ndarray, State]]]:
        """Call `forward`, and later `backward`, and refuse answers of the wrong form."""
        count = self.state_arrays
        *new, cache = self._tuple(self.forward(params, x, *state), count + 1, "forward")
        for array in new:
            self._require_shape("the new state", array, x.shape)

        def backward(dnew: State) -> tuple[Params, np.ndarray, State]:
            if not (self.backward or callable(cache)):
                raise InputError("`backward` is None, so `forward` must return a closure last")
            answer = self.backward(*dnew, cache) if self.backward else cache(*dnew)
            grads, dx, *dstate = self._tuple(answer, count + 2, "backward")
            if not isinstance(grads, Mapping) or grads.keys() != params.keys():
                wanted = f"a dict with a gradient for each of {', '.join(params)}"
                raise self._fault(f"backward must return first {wanted}")
            for name, value in params.items():
                self._require_shape(f"the gradient of {name}", grads[name], value.shape)
            for array in (dx, *dstate):
                self._require_shape("the gradient of x, and of the old state,", array, x.shape)
            return dict(grads), dx, tuple(dstate)

        return tuple(new), backward

    def as_cell(self) -> Cell:
        """What the network runs. Its vector joins the changes of its biases and of b_c."""
        biases = self._biases()
        return Cell(
            shapes=lambda n_words, n: {"U": (n_words, n), **self._shapes(n)},
            run=self._run,
            state_arrays=self.state_arrays,
            adaptable=biases,
            adapt=(*biases, "b_c"),
            parts=(*biases, "b_c"),
        )

    def _biases(self) -> tuple[str, ...]:
        return tuple(name for name, shape in self._shapes(CHECKED_UNITS).items() if len(shape) == 1)

    def _run(
        self, params: Params, words: np.ndarray, fresh: np.ndarray, state: State
    ) -> tuple[np.ndarray, State, Backward]:
        """The steps of a window, and backpropagation through time: see `Cell.run`."""
        x, keep = params["U"][words], ~fresh[..., None]
        own = {name: value for name, value in params.items() if name not in TAKEN}
        for name in self._biases():
            own[name] = np.broadcast_to(own[name], (x.shape[1], own[name].shape[-1]))
        h, tape = np.empty_like(x), []
        for t in range(len(words)):
            state, step_backward = self.step(own, x[t], tuple(s * keep[t] for s in state))
            h[t] = state[0]
            tape.append(step_backward)

        def backward(dh: np.ndarray, unfrozen: Unfrozen) -> Grads:
            dx, dstate = np.empty_like(x), tuple(np.zeros_like(s) for s in state)
            sums = {name: np.zeros(own[name].shape, x.dtype) for name in own if name in unfrozen}
            for t in reversed(range(len(words))):
                step_grads, dx[t], dstate = tape[t]((dstate[0] + dh[t], *dstate[1:]))
                dstate = tuple(d * keep[t] for d in dstate)
                for name, total in sums.items():
                    total += step_grads[name]
            grads: Grads = {  # a bias that the documents share gets the sum of their rows
                name: total.sum(axis=0) if params[name].ndim == 1 else total
                for name, total in sums.items()
            }
            if "U" in unfrozen:
                by_token = dx.reshape(words.size, -1)
                grads["U"] = RowGradient.of_lookup(words.ravel(), by_token, len(params["U"]))
            return grads

        return h, state, backward

    def _shapes(self, n: int) -> dict[str, tuple[int, ...]]:
        shapes = self.shapes(n)
        if not isinstance(shapes, Mapping) or not all(
            isinstance(shape, tuple) and len(shape) in (1, 2) for shape in shapes.values()
        ):
            raise self._fault(
                "`shapes` must return a dict from each name to the shape of a matrix or a bias, "
                "such as (n, n) or (n,)"
            )
        for name in shapes:
            if name in TAKEN + TAKEN_IN_FILE or not str(name).isidentifier():
                raise self._fault(
                    f"rename the parameter {name!r}: a name has letters, digits and _, and is none "
                    f"of {', '.join(TAKEN + TAKEN_IN_FILE)}"
                )
        return dict(shapes)

    def _tuple(self, answer: Any, count: int, function: str) -> tuple[Any, ...]:
        if isinstance(answer, tuple | list) and len(answer) == count:
            return tuple(answer)
        wanted = {
            "forward": "each array of the new state, and a cache",
            "backward": "a dict of gradients, dx, and a gradient for each array of the old state",
        }
        raise self._fault(f"{function} must return {count} values: {wanted[function]}")

    def _require_shape(self, what: str, array: Any, shape: tuple[int, ...]) -> None:
        if (found := np.shape(array)) != shape:
            advice = ": keep a row for each document" if found == shape[1:] else ""
            raise self._fault(f"{what} must have the shape {shape}, not {found}{advice}")

    def _fault(self, message: str) -> InputError:
        return InputError(f"the cell {self.name!r}: {message}")
