"""A tree and first weights from counting which words share a document.

On a large corpus of short texts, training spends most of its time in finding what these counts
give at once. From this start it needs a third of the epochs, and predicts better.
K words, H hidden units, B documents.
"""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ..network.tree import WordTree
from ..nn.gradients import Params
from ..nn.layers import unit_rows
from ..text.ragged import Ragged
from ..topics.corpus import group_sums

COUNTED_DOCUMENTS = 50_000
LONGEST_COUNTED = 200  # words; a document's pairs grow with the square of its length
CONTEXT_WORDS = 2000  # the commonest ones
CONTEXT_POWER = 0.75  # on their counts, since PMI favours rare contexts
TREE_DIMENSIONS = 50
POWER_STEPS = 4  # to find the direction in which a node's words differ most
SCALE = 0.06  # the root mean square of the first W


def counted_start(
    documents: Ragged, order: np.ndarray, n_words: int, n_units: int, seed: int
) -> tuple[WordTree, Params]:
    """A tree, W (K, H) and U (K - 1, H), from the `documents` that `order` lists at random."""
    rng = np.random.default_rng(seed)
    rows = order[documents.lengths[order] <= LONGEST_COUNTED][:COUNTED_DOCUMENTS]
    counts = documents.take(rows).counts(n_words)
    vectors = ppmi_vectors(counts, n_units, seed)
    # A rotation gives each hidden unit an equal share of the first, largest dimensions.
    rotation = np.linalg.qr(rng.standard_normal((n_units, vectors.shape[1]), np.float32))[0]
    W = (vectors - vectors.mean(axis=0)) @ rotation.T
    W *= SCALE / (W.std() or 1)
    tree = tree_of(vectors[:, :TREE_DIMENSIONS], rng)
    return tree, {"W": W, "U": _node_vectors(tree, W, counts.sum(axis=0) + 0.5)}


def ppmi_vectors(
    counts: sparse.csr_array,
    width: int,
    seed: int,
    n_contexts: int = CONTEXT_WORDS,
    n_iter: int = 1,
) -> np.ndarray:
    """(K, up to width) the SVD of the words' positive pointwise mutual information (PPMI).

    Two words occur together if they share a document of `counts` (B, K). A pair's weight is one
    over that document's length, so that each word counts the same.
    """
    holds = (counts > 0).astype(np.float32)
    contexts = np.argsort(-holds.sum(axis=0), kind="stable")[:n_contexts]
    weights = sparse.diags_array(1 / holds.sum(axis=1).clip(1))
    pairs = sparse.coo_array(sparse.csr_array(holds.T) @ (weights @ holds[:, contexts]))
    pairs.data[pairs.row == contexts[pairs.col]] = 0
    pairs.eliminate_zeros()
    return ppmi_svd(pairs, width, seed, n_iter)


def ppmi_svd(pairs: sparse.coo_array, width: int, seed: int, n_iter: int) -> np.ndarray:
    """(K, up to width) from the counts of `pairs` (K, contexts), which it overwrites."""
    of_word, of_context = pairs.sum(axis=1), pairs.sum(axis=0) ** CONTEXT_POWER
    ratios = pairs.data * of_context.sum() / (of_word[pairs.row] * of_context[pairs.col])
    pairs.data = np.log(ratios).clip(0)
    pairs.eliminate_zeros()
    left, values, _ = randomized_svd(pairs.tocsr(), width, n_iter=n_iter, random_state=seed)
    return left * values


def tree_of(vectors: np.ndarray, rng: np.random.Generator) -> WordTree:
    """A tree in which each node divides its words along the first principal axis of `vectors`.

    In the paper's random tree a node's two sides are alike, so its turn is hard to predict.
    """
    K, vectors = len(vectors), unit_rows(vectors)
    slots = WordTree.from_leaves(np.arange(K))
    # Each leaf's turns from the root, as the digits of a number; a shorter path ends in 0.
    paths = (slots.leaves + K) << ~slots.on_path[:, 0]
    leaves, words, n_levels = np.argsort(paths), np.arange(K), slots.nodes.shape[1]
    for level in range(n_levels):
        nodes = np.unique(paths[leaves] >> (n_levels - level), return_inverse=True)[1]
        sizes, own = np.bincount(nodes).astype(np.float32), vectors[words]
        own -= (group_sums(own, nodes, len(sizes)) / sizes[:, None])[nodes]
        places = rng.standard_normal(K, np.float32)
        for _ in range(POWER_STEPS):
            axes = unit_rows(group_sums(places[:, None] * own, nodes, len(sizes)))
            places = np.einsum("kd,kd->k", own, axes[nodes])
        words = words[np.lexsort((places, nodes))]
    return WordTree.from_leaves(leaves[np.argsort(words)])


def _node_vectors(tree: WordTree, vectors: np.ndarray, word_counts: np.ndarray) -> np.ndarray:
    """(K - 1, H) at each node, the mean vector of the words to its right less that to its left.

    To first order, the tree then predicts as a full softmax would with `vectors` (K, H) as its U.
    """
    turns, words = (2 * tree.nodes + tree.bits)[tree.on_path], np.nonzero(tree.on_path)[0]
    below = sparse.csr_array((word_counts[words], (turns, words)))
    means = below @ vectors / below.sum(axis=1)[:, None]
    return means[1::2] - means[::2]
