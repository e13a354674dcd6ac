"""The report of an adapted language model: what report.html shows, and the documents behind it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from npdocnade.common.page.collection import Collection, Facet, label_facet
from npdocnade.common.page.page import Page, sampling_order
from npdocnade.common.training.parallel import Execution
from npdocnade.io.reading.documents import Document
from npdocnade.text.encoder import Encoded, require_words
from npdocnade.text.ragged import Ragged

from ..evaluation import genre
from ..model import ParentModel

# Adaptation takes time for every token, so these three bound the wait.
ADAPTED_DOCUMENTS = 2000
DOCUMENT_TOKENS = 5000
SAMPLE_TOKENS = 2_000_000
SAMPLE_ENTRIES = 2**25  # bounds the memory: a vector can be as wide as the vocabulary
FOLDS = 5
LISTED_LABELS = 100  # these two bound the page's size
TABLE_LABELS = 30


def write_report(
    page: Page, model: ParentModel, documents: list[Document], encoded: Encoded, jobs: Execution
) -> None:
    """Write the `page` about `documents`, whose word ids are `encoded`.

    Search and the labels' counts cover all the documents. Only a sample, which its seed draws, is
    adapted: the map, the similar documents and the confusion matrix are about that sample.
    """
    lengths = require_words(encoded.documents).lengths
    order = sampling_order(len(documents), page.seed)
    usable = order[encoded.known[order] > 0]
    tokens = np.cumsum(np.minimum(lengths[usable], DOCUMENT_TOKENS))
    most = min(ADAPTED_DOCUMENTS, max(SAMPLE_ENTRIES // model.width, 1))
    rows = np.sort(usable[tokens <= SAMPLE_TOKENS][:most])
    starts = Ragged.of(encoded.documents[row][:DOCUMENT_TOKENS] for row in rows)
    vectors = model.vectors(starts, jobs)

    labels, scaling = label_facet(documents), genre.scaling_of(model.settings.parts)
    confusion = _confusion([documents[row] for row in rows], vectors, scaling, page.seed)
    collection = Collection(
        documents,
        labels,
        [_predicted_facet(labels, rows, confusion)] if labels and confusion else [],
        has_vector=np.isin(np.arange(len(documents)), rows),
        vectors=lambda wanted: vectors[np.searchsorted(rows, wanted)],
        language=model.encoder.tokenizer.language,
        vector_sample=len(rows) if len(rows) < len(usable) else None,
    )
    page.write(
        Path(__file__).with_name("report.html"),
        collection,
        model=model,
        listed=labels.groups[:LISTED_LABELS] if labels else [],
        n_adapted=len(rows),
        n_usable=len(usable),
        n_cut=np.count_nonzero(lengths[rows] > DOCUMENT_TOKENS),
        cut_at=DOCUMENT_TOKENS,
        n_folds=FOLDS,
        confusion=confusion,
    )


def _predicted_facet(labels: Facet, rows: np.ndarray, confusion: dict[str, Any]) -> Facet:
    """The label that cross-validation gave each document of the sample `rows`."""
    guesses = confusion["guesses"]
    sizes = Counter(guesses.values())
    groups = [
        replace(g, size=sizes[g.value]) for g in labels.groups if g.value in confusion["labels"]
    ]
    position = {group.value: at for at, group in enumerate(groups)}
    members: list[list[int]] = [[] for _ in labels.members]
    for at, label in guesses.items():
        members[rows[at]].append(position[label])
    return Facet("predicted", "Predicted", groups, members, is_listed=True)


def _confusion(
    sample: Sequence[Document], vectors: np.ndarray, scaling: str, seed: int
) -> dict[str, Any] | None:
    """Counts (true label, predicted label) in cross-validation, or None if labels are too few."""
    single = {row: d.labels[0] for row, d in enumerate(sample) if len(set(d.labels)) == 1}
    commonest = Counter(single.values()).most_common(TABLE_LABELS)
    labels = sorted(label for label, size in commonest if size >= FOLDS)
    if len(labels) < 2:
        return None
    rows = [row for row, label in single.items() if label in labels]
    truth = np.array([labels.index(single[row]) for row in rows])
    blocks = {"vectors": genre.Block(vectors[rows], scaling)}
    counts, predicted = np.zeros((len(labels), len(labels)), np.int64), np.empty_like(truth)
    for train, test in genre.make_folds(truth, FOLDS, 1, seed):
        predicted[test] = genre.predict_fold(blocks, ["vectors"], truth, (train, test))["vectors"]
    np.add.at(counts, (truth, predicted), 1)
    guesses = {row: labels[at] for row, at in zip(rows, predicted.tolist(), strict=True)}
    return {"labels": labels, "counts": counts, "guesses": guesses}
