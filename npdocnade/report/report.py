"""The report of a topic model: the numbers that report.html shows."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..core.nn.layers import unit_rows
from ..core.reading.corpus import Document
from ..core.report import page
from ..core.text.encoder import Encoded
from ..model import BLOCK_DOCUMENTS, TopicModel
from ..topics.clusters import HEADLINE_WORDS
from ..topics.export import list_topics

# These bound the page's size. Topic 0 is the largest, so the smallest are the ones left out.
LISTED_TOPICS, TABLE_TOPICS, NAMED_TOPICS = 1000, 100, 50
TYPICAL_EACH, TYPICAL_IN_ALL = 3, 1000
CURVE_POINTS = 200


def write_report(
    path: str | Path,
    model: TopicModel,
    documents: Sequence[Document],
    encoded: Encoded,
    title: str,
    seed: int,
) -> None:
    """Write one HTML page about `documents`, whose word ids are `encoded`.

    The map shows a sample, which `seed` draws. Typical documents and labels come from them all.
    """
    template = page.load_template(Path(__file__).with_name("report.html"))
    rows = page.sample_rows(encoded, seed)
    topic_of, cosines = _assign(model, encoded)

    topics = list_topics(model.topics, model.encoder.words, HEADLINE_WORDS)[:LISTED_TOPICS]
    n_typical = min(TYPICAL_EACH, TYPICAL_IN_ALL // len(topics))
    for topic in topics:
        members = np.flatnonzero(topic_of == topic["topic"])
        best = members[np.argsort(-cosines[members], kind="stable")[:n_typical]]
        topic["documents"] = [documents[row] for row in best]

    # With the topic weights beside the vectors, a topic's documents draw together on the map.
    centred = model.vectors(encoded.documents.take(rows), center=True)
    places = page.lay_out(np.hstack([unit_rows(centred), model.topics.weights(centred)]), seed)
    groups = topic_of[rows]
    page.write_page(
        path,
        template,
        title,
        encoded,
        [page.Dot(documents[row], places[i], groups[i]) for i, row in enumerate(rows)],
        model=model,
        topics=topics,
        centres={t: _centre(places[groups == t]) for t in np.unique(groups) if t < NAMED_TOPICS},
        by_label=_by_label(documents, topic_of, min(len(topics), TABLE_TOPICS)),
        curves=_curves(model.training["history"]),
    )


def _assign(model: TopicModel, encoded: Encoded) -> tuple[np.ndarray, np.ndarray]:
    """Each document's topic, which is -1 if it has no known word, and its cosine with it."""
    n = len(encoded.known)
    topic_of, cosines = np.empty(n, np.int64), np.empty(n)
    for rows in np.array_split(np.arange(n), n // BLOCK_DOCUMENTS + 1):
        block = model.topics.similarities(model.vectors(encoded.documents.take(rows), center=True))
        topic_of[rows], cosines[rows] = block.argmax(axis=1), block.max(axis=1)
    return np.where(encoded.known > 0, topic_of, -1), cosines


def _centre(places: np.ndarray) -> np.ndarray:
    """The place nearest to all the others. A mean could fall between a topic's islands."""
    return places[np.linalg.norm(places[:, None] - places, axis=2).sum(axis=1).argmin()]


def _by_label(documents: Sequence[Document], topic_of: np.ndarray, n_topics: int) -> dict[str, Any]:
    """Counts (n_topics, labels) for the commonest labels; any others share one more column."""
    pairs = Counter(
        (topic, label)
        for document, topic in zip(documents, topic_of.tolist(), strict=True)
        for label in dict.fromkeys(document.labels)
        if topic >= 0
    )
    sizes: Counter[str] = Counter()
    for (_, label), count in pairs.items():
        sizes[label] += count
    labels = sorted(label for label, _ in sizes.most_common(page.TABLE_LABELS))
    column = {label: number for number, label in enumerate(labels)}
    counts = np.zeros((n_topics, len(labels) + (len(sizes) > len(labels))), np.int64)
    for (topic, label), count in pairs.items():
        if topic < n_topics:
            counts[topic, column.get(label, -1)] += count
    return {"labels": labels, "n_others": len(sizes) - len(labels), "counts": counts}


def _curves(history: Sequence[dict[str, float]]) -> dict[str, list[tuple[float, float]]]:
    """(epoch, value) for each measure that was recorded; a long run is thinned out."""
    curves = {}
    for measure in ("loss", "perplexity", "precision"):
        if points := [(row["epoch"], row[measure]) for row in history if measure in row]:
            kept = np.linspace(0, len(points) - 1, min(len(points), CURVE_POINTS)).round()
            curves[measure] = [points[int(index)] for index in kept]
    return curves
