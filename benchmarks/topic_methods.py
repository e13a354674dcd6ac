"""Ways to put documents in topics. Each gives the topics of the training and the test documents."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from npdocnade import DocNADE
from npdocnade.model import TopicModel
from npdocnade.text.encoder import Encoded
from npdocnade.text.ragged import Ragged
from npdocnade.text.sentence_encoder import MINILM, SentenceEncoder
from npdocnade.topics import sentences, tuning
from npdocnade.training import start

from . import corpora
from .harness import cache_path, result_of
from .topic_vectors import (
    TOPICS,
    cpu_timed,
    encoded_parts,
    minilm_vectors,
    onnx_vectors,
    parts_of,
    torch_vectors,
    trained,
)

SWEEPS = 500  # of tomotopy's LDA, wherever it is scored or timed


@dataclass
class Task:
    """A corpus's training and test documents that have a known word, in our default tokens."""

    data: Path
    name: str
    size: int | None
    seed: int

    @cached_property
    def rows(self) -> list[np.ndarray]:
        return [np.flatnonzero(e.known) for e in encoded_parts(self.data, self.name, self.size)]

    @cached_property
    def parts(self) -> list[corpora.Part]:
        return list(map(corpora.Part.take, parts_of(self.data, self.name, self.size), self.rows))

    @cached_property
    def encoded(self) -> list[Encoded]:
        return list(map(Encoded.take, encoded_parts(self.data, self.name, self.size), self.rows))

    def model(self) -> tuple[TopicModel, float]:
        return trained(self.data, self.name, self.size, self.seed)

    def counts(self) -> list[Any]:
        n_words = self.model()[0].network.n_words
        return [part.documents.counts(n_words) for part in self.encoded]

    def minilm(self, made_by: Any) -> tuple[list[np.ndarray], float]:
        vectors, seconds = minilm_vectors(self.data, made_by, self.name, self.size)
        return [own[rows] for own, rows in zip(vectors, self.rows, strict=True)], seconds


class Found(NamedTuple):
    train: Any  # each document's topic
    test: Any
    seconds: float  # of CPU time, to learn the topics


def _fitted(data: Path, name: str, seed: int) -> dict[str, Any]:
    model = DocNADE(random_state=seed).fit(corpora.labelled(data, name).train.texts)
    model.save(cache_path((_fitted, name, seed), ".npz"))
    return {}


def default_model(data: Path, name: str, seed: int) -> DocNADE:
    result_of(data, (_fitted, name, seed))
    return DocNADE.load(cache_path((_fitted, name, seed), ".npz"))


def ppmi_vectors(counts: Any, width: int, seed: int) -> np.ndarray:
    """The control's word vectors: with every word as a context, and a more exact SVD."""
    return start.ppmi_vectors(counts, width, seed, n_contexts=counts.shape[1], n_iter=3)


def ours(task: Task) -> Found:
    model, seconds = task.model()
    return Found(*(model.assign(part).row for part in task.encoded), seconds)


def counted(width: int, power: float, recounts: bool = False) -> Callable[..., np.ndarray]:
    """What takes the place of `tuned_vectors` in a control.

    The vectors have `width` dimensions, each weighted by its singular value to this `power`. One
    that `recounts` then learns from the neighbours as the network does, by counting their words.
    """

    def weighted(table: np.ndarray) -> np.ndarray:
        return table * np.linalg.norm(table, axis=0) ** (power - 1)

    def vectors(_: Any, __: Any, counts: Any, rows: Any, points: Any, seed: int) -> np.ndarray:
        table = weighted(ppmi_vectors(counts, width, seed))
        if not recounts:
            return table
        holds, pairs = (counts > 0).astype(np.float32), 0
        contexts = np.argsort(-holds.sum(axis=0), kind="stable")[: start.CONTEXT_WORDS]
        for pool in tuning.pools(rows):
            near, chances = tuning.neighbours(points(table, pool))
            graph = np.zeros((len(pool), len(pool)), np.float32)
            np.put_along_axis(graph, near, chances / holds[pool].sum(axis=1)[near], axis=1)
            pairs = pairs + holds[pool].T @ (graph @ holds[pool][:, contexts])
        return tuning.by_length(weighted(start.ppmi_svd(sparse.coo_array(pairs), width, seed, 3)))

    return vectors


def untuned(*_: Any) -> None:
    """In place of `tuned_vectors`, this leaves the network's own word vectors."""


def our_steps(
    task: Task, vectors: Callable[..., Any], trains: bool = False, encoder_share: float = 0.0
) -> Found:
    """Topics from these word `vectors`, and MiniLM's document vectors if they have a share.

    They are put into a trained model, so everything else is the product's own code. The time
    includes that of the model if the method `trains`.
    """
    (model, seconds), by_encoder = task.model(), [None, None]
    seconds *= trains
    if encoder_share:
        by_encoder, encoding = task.minilm(onnx_vectors)
        model.sentence_encoder, seconds = SentenceEncoder(*MINILM), seconds + encoding

    def cached(_: Any, encoded: Encoded, *__: Any) -> np.ndarray:
        return by_encoder[task.encoded.index(encoded)].astype(np.float16)

    with (
        patch("npdocnade.model.sentence_vectors", cached),
        patch("npdocnade.model.tuned_vectors", vectors),
        patch.object(sentences, "ENCODER_SHARE", encoder_share),
    ):
        seconds += cpu_timed(lambda: model.find_topics(task.encoded[0], TOPICS, task.seed))[1]
        return Found(*(model.assign(part).row for part in task.encoded), seconds)


def train_tomotopy(documents: Ragged, seed: int = 0) -> Any:
    import tomotopy

    model = tomotopy.LDAModel(k=TOPICS, seed=seed + 1)
    for words in documents:
        model.add_doc(list(map(str, words.tolist())))
    model.train(SWEEPS, workers=1)
    return model


def tomotopy_lda(task: Task) -> Found:
    train, test = (part.documents for part in task.encoded)
    model, seconds = cpu_timed(lambda: train_tomotopy(train, task.seed))
    new = model.infer([model.make_doc(list(map(str, words.tolist()))) for words in test], workers=1)
    known = [document.get_topic_dist() for document in model.docs]
    return Found(np.argmax(known, axis=1), np.argmax(new[0], axis=1), seconds)


def sklearn_nmf(task: Task) -> Found:
    from sklearn.decomposition import NMF

    weighting = TfidfTransformer().fit((counts := task.counts())[0])
    train, test = map(weighting.transform, counts)
    model = NMF(TOPICS, init="nndsvd", max_iter=400, random_state=task.seed)
    known, seconds = cpu_timed(lambda: model.fit_transform(train))
    lengths = np.linalg.norm(model.components_, axis=1)
    return Found(*((w * lengths).argmax(axis=1) for w in (known, model.transform(test))), seconds)


def bertopic(task: Task) -> Found:
    """Its defaults, reduced to 20 topics and the outliers, which then join the nearest topic."""
    from bertopic import BERTopic
    from umap import UMAP

    (train, test), (vectors, seconds) = (p.texts for p in task.parts), task.minilm(torch_vectors)

    def fit(rows: slice) -> Any:
        umap = UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=task.seed)
        model = BERTopic(umap_model=umap, nr_topics=TOPICS + 1)
        return model.fit(train[rows], vectors[0][rows])

    if not _COMPILED:
        _COMPILED.append(fit(slice(500)))
    model, more_seconds = cpu_timed(lambda: fit(slice(None)))
    found = (model.topics_, model.transform(test, vectors[1])[0])
    reassigned = [
        model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=own)
        if -1 in topics
        else topics
        for texts, topics, own in zip((train, test), found, vectors, strict=True)
    ]
    return Found(*reassigned, seconds + more_seconds)


_COMPILED: list[Any] = []  # UMAP is compiled in a first fit, which is not timed

WITHOUT_ENCODER = {
    "npdocnade": ours,
    "npdocnade without tuning": partial(our_steps, vectors=untuned, trains=True),
    "PPMI-SVD in our steps": partial(our_steps, vectors=counted(200, 1)),
    "PPMI-SVD (50, root) in our steps": partial(our_steps, vectors=counted(50, 0.5)),
    "PPMI-SVD (200, root) in our steps": partial(our_steps, vectors=counted(200, 0.5)),
    "Recounted PPMI-SVD in our steps": partial(our_steps, vectors=counted(200, 1, True)),
    "Recounted PPMI-SVD (50, root) in our steps": partial(
        our_steps, vectors=counted(50, 0.5, True)
    ),
    "tomotopy LDA": tomotopy_lda,
    "scikit-learn NMF": sklearn_nmf,
}
_joined = partial(our_steps, encoder_share=sentences.ENCODER_SHARE)
METHODS = WITHOUT_ENCODER | {
    "npdocnade with MiniLM": partial(_joined, vectors=tuning.tuned_vectors, trains=True),
    "PPMI-SVD with MiniLM in our steps": partial(_joined, vectors=counted(200, 1)),
    "Recounted PPMI-SVD with MiniLM in our steps": partial(_joined, vectors=counted(200, 1, True)),
    "MiniLM alone in our steps": partial(our_steps, vectors=untuned, encoder_share=1.0),
    "BERTopic": bertopic,
}
