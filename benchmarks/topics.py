"""Our topics beside LDA's and NMF's, with default settings and the same tokens."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from npdocnade import DocNADE
from npdocnade.core.ragged import Ragged
from npdocnade.evaluation.baselines import train_lda
from npdocnade.topics.coherence import npmi, presence

from . import corpora
from .harness import (
    cache_path,
    common_options,
    result_of,
    run_jobs,
    score,
    table,
    timed,
    verdict,
    write_results,
)

CORPORA = ("TMN", "TMNtitle", "20NS", "Reuters8")
TOPIC_COUNTS, TOP_WORDS, SWEEPS = (20, 50), 10, 500

Found = tuple[Sequence[Sequence[int]], np.ndarray]  # each topic's top words; each document's topic


def splits_of(data: Path, name: str) -> corpora.Splits:
    return (corpora.authors_texts if name in corpora.AUTHORS else corpora.own_splits)(data, name)


def topic_model(data: Path, name: str) -> dict[str, Any]:
    DocNADE().fit(splits_of(data, name).train.texts).save(cache_path((topic_model, name), ".npz"))
    return {}


def train_tomotopy(documents: Ragged, n_topics: int, sweeps: int) -> Any:
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, seed=1)
    for words in documents:
        model.add_doc(list(map(str, words.tolist())))
    model.train(sweeps, workers=1)
    return model


def tomotopy_lda(documents: Ragged, n_words: int, n_topics: int) -> Found:
    model = train_tomotopy(documents, n_topics, SWEEPS)
    words = [
        [int(word) for word, _ in model.get_topic_words(t, TOP_WORDS)] for t in range(n_topics)
    ]
    return words, np.array([np.argmax(document.get_topic_dist()) for document in model.docs])


def sklearn_nmf(documents: Ragged, n_words: int, n_topics: int) -> Found:
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfTransformer

    model = NMF(n_topics, init="nndsvd", max_iter=400, random_state=0)
    weights = model.fit_transform(TfidfTransformer().fit_transform(documents.counts(n_words)))
    weights *= np.linalg.norm(model.components_, axis=1)
    return np.argsort(-model.components_, axis=1)[:, :TOP_WORDS].tolist(), weights.argmax(axis=1)


def gensim_lda(documents: Ragged, n_words: int, n_topics: int) -> Found:
    model, infer = train_lda(documents, n_words, n_topics, 0)
    return np.argsort(-model.get_topics(), axis=1)[:, :TOP_WORDS].tolist(), infer(documents).argmax(
        axis=1
    )


PEERS = {"tomotopy LDA": tomotopy_lda, "scikit-learn NMF": sklearn_nmf, "gensim LDA": gensim_lda}


def topic_scores(data: Path, name: str, n_topics: int, method: str) -> dict[str, Any]:
    splits = splits_of(data, name)
    model = DocNADE.load(cache_path((topic_model, name), ".npz")).model_
    n_words, train = model.network.n_words, model.encoder.encode(splits.train.texts).documents
    filled = np.flatnonzero(train.lengths)
    train = train.take(filled)

    def ours() -> Found:
        model.find_topics(train, n_topics, 0)
        words = [
            model.topics.words(topic, TOP_WORDS).tolist() for topic in range(len(model.topics))
        ]
        return words, model.topic_weights(train).argmax(axis=1)

    (words, topic_of), seconds = timed(
        lambda: PEERS[method](train, n_words, n_topics) if method in PEERS else ours()
    )
    holds = presence(model.encoder.encode(splits.test.texts).documents.counts(n_words))
    return {
        "npmi": float(np.mean([npmi(holds, topic) for topic in words])),
        "distinct": len({word for topic in words for word in topic}) / (n_topics * TOP_WORDS),
        "nmi": normalized_mutual_info_score(
            [splits.train.labels[row][0] for row in filled], topic_of
        ),
        "seconds": seconds,
    }


@click.command(help=__doc__)
@common_options
def main(data: Path, n_jobs: int) -> None:
    methods = ("npdocnade", *PEERS)
    run_jobs(data, [(topic_model, name) for name in CORPORA], n_jobs)
    run_jobs(data, product([topic_scores], CORPORA, TOPIC_COUNTS, methods), n_jobs)
    rows, targets = [], []
    for name, n_topics in product(CORPORA, TOPIC_COUNTS):
        results = [result_of(data, (topic_scores, name, n_topics, method)) for method in methods]
        for method, r in zip(methods, results, strict=True):
            rows.append(
                [name, n_topics, method, score(r["npmi"]), f"{r['distinct']:.0%}", score(r["nmi"])]
            )
        ours, lda = results[:2]
        tests = (ours["npmi"] >= lda["npmi"], ours["distinct"] >= 0.85, ours["nmi"] > lda["nmi"])
        targets.append([name, n_topics, *map(verdict, tests)])
    write_results(
        "topics",
        "Topics beside LDA and NMF",
        "Default settings and one run each (seed 0; 1 for tomotopy, which runs 500 sweeps). All "
        "methods get the same tokens. NPMI is that of each topic's top 10 words over whole test "
        "documents; a pair never seen together scores -1. Our top words are chosen partly for "
        "occurring together in the training documents; the peers' are their most probable words. "
        "NMI compares each training document's main topic with its label, which no method sees.",
        {
            "Scores": table(["Corpus", "Topics", "Method", "NPMI", "Distinct words", "NMI"], rows),
            "Targets against tomotopy": table(
                ["Corpus", "Topics", "NPMI at least LDA's", "85% distinct", "NMI above LDA's"],
                targets,
            ),
        },
        ("tomotopy", "gensim"),
    )


if __name__ == "__main__":
    main()
