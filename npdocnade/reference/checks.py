"""The configurations that `npdocnade gradcheck` runs."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from ..network.network import VARIANTS, Network
from ..network.supervised import SupervisedNetwork
from ..network.tree import WordTree
from ..nn.gradcheck import Case, GradientCheck, ParameterCheck, check_gradients
from ..nn.gradients import Grads, Params, accumulate
from ..nn.layers import ACTIVATIONS
from ..text.ragged import Ragged
from .algorithms import algorithm_1, algorithm_2
from .misprints import printed_algorithm_1, printed_algorithm_2
from .supervised import supervised_gradients, supervised_loss

N_WORDS, HIDDEN = 7, (3, 4)
# Repeated words, unequal lengths, and a document of one word.
DOCUMENTS = Ragged.of([[3, 1, 3, 6, 0], [5], [2, 2, 4]])
MARKS = np.array([[1, 0], [0, 0], [1, 1]])  # their themes
LIKELIHOOD_WEIGHT = 0.3


def tiny_network(variant: str, softmax: str, activation: str, seed: int) -> tuple[Network, Params]:
    """A network small enough to check by hand, with random float64 parameters."""
    rng, (directions, has_prior, is_deep) = np.random.default_rng(seed), VARIANTS[variant]
    tree = WordTree.random(N_WORDS, rng) if softmax == "tree" else None
    E = rng.standard_normal((N_WORDS, HIDDEN[0])) if has_prior else None
    network = Network(N_WORDS, HIDDEN[: 1 + is_deep], directions, activation, tree, E, 0.3)
    return network, {name: rng.normal(0, 0.7, shape) for name, shape in network.shapes.items()}


def tiny_supervised(softmax: str, seed: int) -> tuple[SupervisedNetwork, Params]:
    """A network small enough to check by hand, with random float64 parameters."""
    plain, rng = tiny_network("docnade", softmax, "tanh", seed)[0], np.random.default_rng(seed)
    network = SupervisedNetwork(plain.n_words, plain.hidden, tree=plain.tree, n_themes=2)
    return network, {name: rng.normal(0, 0.7, shape) for name, shape in network.shapes.items()}


def network_case(name: str, network: Network, params: Params, objective: str, seed: int) -> Case:
    """The loss of a few short documents under `objective`, with fixed dropout."""
    rng = np.random.default_rng(seed)
    documents = DOCUMENTS.with_words(
        rng.permutation(max(network.n_words, N_WORDS))[DOCUMENTS.words] % network.n_words
    )
    weights = rng.uniform(0.5, 1.5, len(documents))
    cuts = documents.lengths // 2 if objective == "cut" else None

    def loss_and_grads(params: Params) -> tuple[float, Grads]:
        same_dropout = np.random.default_rng(seed)
        return network.loss_and_grads(params, documents, weights, cuts, 0.2, same_dropout)

    return Case(name, loss_and_grads, params)


def all_cases(seed: int) -> Iterator[Case]:
    """Every configuration, each on a tiny model."""
    for softmax in ("full", "tree"):
        supervised, params = tiny_supervised(softmax, seed)
        yield Case(f"algorithms/supervised/{softmax}", partial(_plain_themes, supervised), params)
        yield Case(f"supervised/{softmax}", partial(_batched_themes, supervised, seed), params)
    for variant, softmax in product(VARIANTS, ("full", "tree")):
        activation = "tanh" if VARIANTS[variant].deep else "sigmoid"
        network, params = tiny_network(variant, softmax, activation, seed)
        yield Case(f"algorithms/{variant}/{softmax}", partial(_algorithms, network), params)
    for choice in product(VARIANTS, ("full", "tree"), ("positions", "cut"), ACTIVATIONS):
        variant, softmax, objective, activation = choice
        network, params = tiny_network(variant, softmax, activation, seed)
        yield network_case("/".join(choice), network, params, objective, seed)


def _algorithms(network: Network, params: Params) -> tuple[float, Params]:
    tree = network.tree.tables if network.tree else None
    arguments = (DOCUMENTS[0], params, tree, network.E, network.prior_weight, network.activation)
    return -algorithm_1(*arguments), algorithm_2(*arguments)


def _plain_themes(network: SupervisedNetwork, params: Params) -> tuple[float, Params]:
    tree = network.tree.tables if network.tree else None
    arguments = (DOCUMENTS[0], MARKS[0], params, LIKELIHOOD_WEIGHT, tree)
    return supervised_loss(*arguments), supervised_gradients(*arguments)


def _batched_themes(network: SupervisedNetwork, seed: int, params: Params) -> tuple[float, Grads]:
    rng = np.random.default_rng(seed)  # the same weights and dropout at every call
    weights = rng.uniform(0.5, 1.5, len(DOCUMENTS))
    loss, grads = network.theme_loss_and_grads(params, DOCUMENTS, MARKS, weights, 0.2, rng)
    word_loss, word_grads = network.loss_and_grads(params, DOCUMENTS, LIKELIHOOD_WEIGHT * weights)
    accumulate(grads, word_grads)
    return loss + word_loss, grads


def as_printed(seed: int) -> Iterator[tuple[str, GradientCheck]]:
    """The printed algorithms against the equations."""
    network, params = tiny_network("idocnade", "tree", "sigmoid", seed)
    tree, v = network.tree, DOCUMENTS[0]
    assert tree is not None
    rows = []
    for words in (v, np.tile(v, 100)):
        printed = printed_algorithm_1(words, params, tree)
        right = algorithm_1(words, params, tree.tables)
        error, note = abs(printed / right - 1), f"gives {printed:.6g}, the equations {right:.6g}"
        rows.append(ParameterCheck(f"log p(v), {len(words)} words", error, error < 1e-6, note))
    yield "algorithm 1 as printed", GradientCheck(tuple(rows))

    def printed_gradients(scale: float, params: Params) -> tuple[float, Params]:
        grads = {name: scale * d for name, d in printed_algorithm_2(v, params, tree).items()}
        return -algorithm_1(v, params, tree.tables), grads

    yield "algorithm 2 as printed", check_gradients(partial(printed_gradients, 1.0), params)
    yield "algorithm 2 as printed, halved", check_gradients(partial(printed_gradients, 0.5), params)
