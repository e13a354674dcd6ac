"""The report of an adapted language model: the numbers that report.html shows."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from npdocnade.core.nn.layers import unit_rows
from npdocnade.core.ragged import Ragged
from npdocnade.core.reading.corpus import Document
from npdocnade.core.report import page
from npdocnade.core.text.encoder import Encoded
from npdocnade.core.training.parallel import Execution

from ..evaluation import genre
from ..model import ParentModel

# Adaptation takes time for every token, so these bound the wait.
DOCUMENT_TOKENS, SAMPLE_TOKENS = 5000, 2_000_000
NEAREST, FOLDS = 5, 5


def write_report(
    path: str | Path,
    model: ParentModel,
    documents: Sequence[Document],
    encoded: Encoded,
    title: str,
    seed: int,
    execution: Execution,
) -> None:
    """Write one HTML page about `documents`, whose word ids are `encoded`.

    Only a sample, which `seed` draws, is adapted, and all on the page is about that sample.
    """
    template = page.load_template(Path(__file__).with_name("report.html"))
    rows = page.sample_rows(encoded, seed)
    lengths = encoded.documents.lengths
    affordable = int(SAMPLE_TOKENS / np.minimum(lengths[rows], DOCUMENT_TOKENS).mean())
    rows = page.sample_rows(encoded, seed, min(len(rows), affordable))
    sample = [documents[row] for row in rows]
    starts = Ragged.of(encoded.documents[row][:DOCUMENT_TOKENS] for row in rows)
    vectors = model.vectors(starts, execution)

    sizes = Counter(document.labels[0] for document in sample if document.labels)
    legend = sizes.most_common(page.TABLE_LABELS)
    group_of = {label: group for group, (label, _) in enumerate(legend)}
    groups = [group_of.get(d.labels[0]) if d.labels else None for d in sample]
    directions = unit_rows(vectors)
    dots = map(page.Dot, sample, page.lay_out(directions, seed), groups, _nearest(directions))
    page.write_page(
        path,
        template,
        title,
        encoded,
        list(dots),
        model=model,
        legend=legend,
        n_cut=np.count_nonzero(lengths[rows] > DOCUMENT_TOKENS),
        cut_at=DOCUMENT_TOKENS,
        n_folds=FOLDS,
        confusion=_confusion(sample, vectors, genre.scaling_of(model.settings.parts), seed),
    )


def _nearest(directions: np.ndarray) -> list[list[tuple[int, float]]]:
    """For each unit vector, the nearest others and their cosines."""
    cosines = directions @ directions.T
    np.fill_diagonal(cosines, -np.inf)
    ranked = np.argsort(-cosines, axis=1, kind="stable")[:, : min(NEAREST, len(cosines) - 1)]
    return [
        [(other, round(float(row[other]), 4)) for other in others]
        for row, others in zip(cosines, ranked.tolist(), strict=True)
    ]


def _confusion(
    sample: Sequence[Document], vectors: np.ndarray, scaling: str, seed: int
) -> dict[str, Any] | None:
    """Counts (true label, predicted label) in cross-validation, or None if labels are too few."""
    single = {row: d.labels[0] for row, d in enumerate(sample) if len(set(d.labels)) == 1}
    commonest = Counter(single.values()).most_common(page.TABLE_LABELS)
    labels = sorted(label for label, size in commonest if size >= FOLDS)
    if len(labels) < 2:
        return None
    rows = [row for row, label in single.items() if label in labels]
    truth = np.array([labels.index(single[row]) for row in rows])
    blocks = {"vectors": genre.Block(vectors[rows], scaling)}
    counts = np.zeros((len(labels), len(labels)), np.int64)
    for train, test in genre.make_folds(truth, FOLDS, 1, seed):
        guesses = genre.predict_fold(blocks, ["vectors"], truth, (train, test))["vectors"]
        np.add.at(counts, (truth[test], guesses), 1)
    return {"labels": labels, "counts": counts}
