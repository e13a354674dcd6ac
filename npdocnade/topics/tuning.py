"""Word vectors for topics, from a copy of the network that learns to predict similar documents.

DocNADE predicts a document's words from its other words, and so learns what goes together in one
text. A topic is what many texts share. The copy therefore reads a document and predicts the words
of its neighbours, which it chooses anew as its vectors improve. That is the one-cut objective, with
the cut between the document and its neighbours.

B documents, K words, H hidden units, N neighbours.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from ..common.top import largest_columns
from ..network.network import Network
from ..network.words import topic_vectors
from ..nn.gradients import Params
from ..nn.loop import Schedule, Step, Task, TrainingState, train
from ..settings import FULL_WEIGHT_WORDS
from ..text.ragged import Ragged

FEWEST_DOCUMENTS = 250  # with fewer, too many neighbours are on other themes
EPOCH_DOCUMENTS = 6000
POOL = 1000  # a document's neighbours come from among so many, so the time is not quadratic
NEAR_SHARE = 0.04  # of its pool are near enough to be drawn
DRAWN = 6  # neighbours for each document
TREE_WORDS = 32  # the tree pays for each predicted word, so it draws only enough for so many
STEPS_PER_EPOCH, SMALLEST_BATCH, DROPOUT = 50, 32, 0.3
SCHEDULE = Schedule(learning_rate=0.003, max_iter=3, weight_decay=0.3, average=2.0)

# From word vectors (K, H) and some documents' rows, to those documents' unit vectors.
Points = Callable[[np.ndarray, np.ndarray], np.ndarray]


def tuned_vectors(
    network: Network,
    params: Params,
    counts: sparse.csr_array,
    rows: np.ndarray,
    points: Points,
    seed: int,
) -> np.ndarray | None:
    """(K, H) tuned on the documents `rows` of `counts` (B, K); None if they are too few."""
    if len(rows) < FEWEST_DOCUMENTS:
        return None
    n_documents = min(len(rows), EPOCH_DOCUMENTS)
    batch_size = max(n_documents // STEPS_PER_EPOCH, SMALLEST_BATCH)
    enough = round(TREE_WORDS / np.diff(counts.indptr)[rows].mean())
    n_drawn = min(max(enough, 1), DRAWN) if network.tree else DRAWN

    def steps(params: Params, epoch: int, rng: np.random.Generator) -> Iterator[Step]:
        done = 0
        for pool in pools(rng.permutation(rows)[:n_documents]):
            near, chances = neighbours(points(by_length(topic_vectors(network, params)), pool))
            times_drawn = rng.multinomial(n_drawn, chances)
            drawn = np.repeat(near, times_drawn.ravel()).reshape(-1, n_drawn)
            bags = Ragged.from_counts(counts[pool] > 0)
            counted = np.minimum(bags.lengths, FULL_WEIGHT_WORDS)
            for batch in np.array_split(np.arange(len(pool)), -(-len(pool) // batch_size)):
                # Each document is followed by its neighbours, and cut where its own words end.
                parts = bags.take(np.column_stack([batch, drawn[batch]]).ravel())
                joined = Ragged(parts.words, parts.offsets[:: n_drawn + 1])
                cuts = bags.lengths[batch]
                weights = counted[batch] / counted.mean() / joined.lengths / len(batch)
                loss, grads = network.loss_and_grads(params, joined, weights, cuts, DROPOUT, rng)
                done += len(batch)
                yield Step(loss, grads, done / n_documents)

    state = TrainingState({name: value.copy() for name, value in params.items()})
    for _ in train(state, Task(steps, decayed=("W", "U")), SCHEDULE, seed):
        pass
    return by_length(topic_vectors(network, state.result))


def pools(rows: np.ndarray) -> list[np.ndarray]:
    """`rows` in parts of about POOL."""
    return np.array_split(rows, max(round(len(rows) / POOL), 1))


def neighbours(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows (B, N) that are nearest to each of the unit vectors `points`, and their chances.

    The chances follow the squared cosines, so that a small theme mostly draws its own documents.
    """
    cosines = points @ points.T
    np.fill_diagonal(cosines, -np.inf)
    near, cosines = largest_columns(cosines, round(NEAR_SHARE * len(points)))
    chances = cosines.astype(np.float64).clip(1e-3) ** 2
    return near, chances / chances.sum(axis=1, keepdims=True)


def by_length(vectors: np.ndarray) -> np.ndarray:
    """(K, H) each word's vector times its length, which is short if the word predicts little."""
    return vectors * np.linalg.norm(vectors, axis=1, keepdims=True)
