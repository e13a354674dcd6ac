"""Every measure of the topic-model paper, for one model and two corpora."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ..common.measures.classification import classification_scores
from ..common.measures.retrieval import Labels, retrieval_precision
from ..common.rules import Rule, check, one_of, positive, several
from ..common.training.runs import content_order
from ..model import TopicModel
from ..network.perplexity import perplexity
from ..network.words import unit_words
from ..text.encoder import Encoded, require_words
from ..text.ragged import Ragged
from ..topics.coherence import c_v, npmi, presence
from .baselines import BASELINES, Setup

log = logging.getLogger(__name__)

CURVE_FRACTIONS = (0.0001, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
C_V_WINDOW = 110  # gensim's
MAX_C_V_WINDOWS = 20_000  # gensim takes a millisecond over each
RULES = {
    "fractions": several(Rule("above 0 and at most 1", lambda x: positive().test(x) and x <= 1)),
    "baselines": several(one_of((*BASELINES, "all"))),
}


class Split(NamedTuple):
    """The documents of a corpus that have known words, in an order that is not the file's."""

    documents: Ragged
    labels: Labels
    unknown_words: int
    empty_documents: int

    @classmethod
    def of(cls, labels: Labels, encoded: Encoded) -> Self:
        """From the labels of a corpus's documents, and their word ids."""
        order = content_order(require_words(encoded.documents), 0)
        return cls(
            encoded.documents.take(order),
            [labels[index] for index in order],
            int(encoded.unknown.sum()),
            len(labels) - len(order),
        )

    def labelled(self) -> tuple[Ragged, Labels]:
        """The documents that have labels, and those labels."""
        rows = np.flatnonzero([len(labels) for labels in self.labels])
        return self.documents.take(rows), [labels for labels in self.labels if labels]


def evaluate(
    model: TopicModel,
    train: Split,
    test: Split,
    fractions: Sequence[float],
    baselines: Sequence[str],
    word_vectors: np.ndarray | None,
    seed: int,
) -> dict[str, Any]:
    """Perplexity, a row of `vectors` for the model and each baseline, and rows of `coherence`."""
    check({"fractions": fractions, "baselines": baselines or None}, RULES)
    if "all" in baselines:
        baselines = [name for name in BASELINES if name != "wordsum" or word_vectors is not None]
    fractions = sorted(set(fractions))
    (known, known_labels), (new, new_labels) = train.labelled(), test.labelled()
    setup = Setup(model.network.n_words, model.width, len(model.topics), word_vectors, seed)
    rows = []
    names = ("model", *baselines) if known_labels and new_labels else ()
    if not names:
        log.warning("retrieval and classification need labels in both corpora")
    for name in names:
        log.info(f"measuring the {name} vectors")
        if name == "model":
            database, queries = model.vectors(known), model.vectors(new)
        else:
            database, queries = BASELINES[name](known, new, setup)
        precision = retrieval_precision(database, known_labels, queries, new_labels, fractions)
        by_fraction = {f"{key:g}": x for key, x in zip(fractions, precision, strict=True)}
        scores = classification_scores(database, known_labels, queries, new_labels, seed)
        rows.append({"name": name, "precision": by_fraction} | scores)
    return {
        "perplexity": perplexity(model.document_losses(test.documents, seed)),
        "documents": len(test.documents) + test.empty_documents,
        "empty_documents": test.empty_documents,
        "known_words": len(test.documents.words),
        "unknown_words": test.unknown_words,
        "vectors": rows,
        "coherence": coherence_rows(model, test.documents),
    }


def coherence_rows(model: TopicModel, reference: Ragged) -> list[dict[str, Any]]:
    """Mean NPMI at 10 words and c_v at 10 and 20, of the topics and of the hidden units."""
    occurrences = presence(reference.counts(model.network.n_words))
    windows = np.cumsum(np.maximum(reference.lengths - C_V_WINDOW + 1, 1))
    sample = reference.take(np.arange(max(int(np.sum(windows <= MAX_C_V_WINDOWS)), 1)))
    kinds = {
        "topics": [model.topics.words(topic, 20) for topic in range(len(model.topics))],
        "units": list(unit_words(model.network, model.params, 20, "W")),
    }
    return [
        {
            "name": kind,
            "npmi": float(np.mean([npmi(occurrences, words[:10]) for words in topics])),
            **{
                f"c_v_{n}": float(np.mean(c_v(sample, [words[:n] for words in topics])))
                for n in (10, 20)
            },
        }
        for kind, topics in kinds.items()
    ]
