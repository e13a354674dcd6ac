"""Our topics beside counted word vectors in our own steps, LDA, NMF and BERTopic."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.metrics import adjusted_rand_score, homogeneity_score, normalized_mutual_info_score

from npdocnade.topics.coherence import npmi, presence
from npdocnade.topics.corpus import Corpus
from npdocnade.topics.describe import HEADLINE_WORDS, describe

from .harness import common_options, percent, result_of, run_jobs, score, table, write_results
from .topic_methods import METHODS, SWEEPS, WITHOUT_ENCODER, Task
from .topic_vectors import SAMPLE, TOPICS, network, onnx_vectors, torch_vectors

CORPORA = ("TMN", "TMNtitle", "20NS", "Reuters8")
# These have at least as many labels as there are topics. The last three set nothing.
FINER = ("StackOverflow", "Banking77", "ANES", "NLU++", "R21578titlesingle")
SEEDS = (0, 1, 2)
COLUMNS = {
    "homogeneity": ("Homogeneity", score),
    "agreement": ("ARI between seeds", lambda x: score(x, 2)),
    "topics": ("Topics", "{:.3g}".format),
    "largest": ("Largest topic", percent),
    "coverage": ("Coverage", percent),
    "worst": ("Worst coverage", percent),
    "sorted": ("Sorted by the words", percent),
    "npmi": ("NPMI", lambda x: score(x, 2)),
    "seconds": ("CPU s", "{:.0f}".format),
}


def found(data: Path, name: str, size: int | None, method: str, seed: int) -> dict[str, Any]:
    task = Task(data, name, size, seed)
    train, test, seconds = METHODS[method](task)
    labels = [own[0] for own in task.parts[0].labels]
    return word_scores(task, np.array(train), np.array(test)) | {
        "train": list(map(int, train)),
        "nmi": normalized_mutual_info_score(labels, train),
        "homogeneity": homogeneity_score(labels, train),
        "seconds": seconds,
    }


def word_scores(task: Task, known: np.ndarray, new: np.ndarray) -> dict[str, float]:
    """Choose each topic's ten words in our way, from the topics of the `known` documents."""
    numbers, member_of = np.unique(known, return_inverse=True)
    corpus = Corpus(replace(task.encoded[0], texts=None), task.model()[0].encoder, None)
    described = describe(corpus, member_of, len(numbers))
    test = task.counts()[1]
    lists, holds = [row[row >= 0][:HEADLINE_WORDS] for row in described["ranked"]], presence(test)
    # A tie goes to the topic in whose list the words stand higher.
    votes = np.stack([holds[:, w] @ (1 - np.arange(len(w)) / 1000) for w in lists], axis=1)
    return {
        "topics": len(numbers),
        "largest": described["sizes"].max() / len(known),
        "coverage": np.average(described["coverage"], weights=described["sizes"]),
        "worst": described["coverage"].min(),
        "sorted": np.mean(votes.any(axis=1) & (numbers[votes.argmax(axis=1)] == new)),
        "npmi": np.mean([npmi(holds, words) for words in lists]),
    }


def with_spread(by_seed: Sequence[float] | np.ndarray) -> str:
    """The mean and the standard deviation."""
    return f"{score(np.mean(by_seed))} ± {score(np.std(by_seed, ddof=1))}"


def by_seed(data: Path, name: str, size: int | None, method: str) -> np.ndarray:
    """(seeds, 1 + columns) the NMI, and then the `COLUMNS`."""
    runs = [result_of(data, (found, name, size, method, seed)) for seed in SEEDS]
    pairs = combinations((run["train"] for run in runs), 2)
    agreement = {"agreement": np.mean([adjusted_rand_score(*pair) for pair in pairs])}
    return np.array([[(run | agreement)[key] for key in ("nmi", *COLUMNS)] for run in runs])


def comparison(data: Path, names: Sequence[str], size: int | None, methods: Iterable[str]) -> str:
    results = {(c, m): by_seed(data, c, size, m) for c, m in product(names, methods)}
    for method in methods:
        results["Mean", method] = np.mean([results[name, method] for name in names], axis=0)
    return table(
        ["Corpus", "Method", "NMI", *(title for title, _ in COLUMNS.values())],
        [
            [*row, with_spread(r[:, 0])]
            + [
                show(x)
                for (_, show), x in zip(COLUMNS.values(), r[:, 1:].mean(axis=0), strict=True)
            ]
            for row, r in results.items()
        ],
    )


@click.command(help=__doc__)
@common_options
def main(data: Path, n_jobs: int) -> None:
    tables = {
        "Whole corpora": (CORPORA, None, WITHOUT_ENCODER),
        f"Samples of {SAMPLE:,} documents": (CORPORA, SAMPLE, METHODS),
        f"Corpora with many labels, up to {SAMPLE:,} documents": (FINER, SAMPLE, METHODS),
    }
    run_jobs(data, product([network], CORPORA + FINER, [SAMPLE], SEEDS), n_jobs)
    run_jobs(data, product([torch_vectors, onnx_vectors], CORPORA + FINER, [SAMPLE]), n_jobs)
    for names, size, methods in tables.values():
        run_jobs(data, product([network], names, [size], SEEDS), n_jobs)
        run_jobs(data, product([found], names, [size], methods, SEEDS), n_jobs)
    write_results(
        "topics",
        "Topics beside counted word vectors, LDA, NMF and BERTopic",
        f"Every method is asked for {TOPICS} topics. Each figure is the mean of three seeds, and ± "
        'is their standard deviation. The rows that say "in our steps" are controls: our own '
        "code places and clusters the documents, with other vectors in the network's place. "
        "PPMI-SVD counts the words that share a document, and has 200 dimensions, weighted by "
        "their singular values. The rows with brackets give it another width and the roots of "
        "those values, since no one setting suits every corpus. "
        '"Recounted" is the control for [our tuning](../../docs/topics.md#how-topics-are-found): '
        "it then counts the words of each document's neighbours instead, and weights the vectors "
        'by their length. "With MiniLM" is `--encoder minilm`. LDA runs '
        f"{SWEEPS} sweeps. LDA and NMF get our tokens; BERTopic reads the texts with the same "
        "MiniLM in PyTorch, and its outliers join the nearest topic. Every method's ten words per "
        "topic are chosen in our way from its own assignment of the training documents.\n\n"
        "The steps that we share with the controls were chosen by NMI on the training documents of "
        "the first four corpora. The tuning, the encoder's share and the controls' settings were "
        "chosen on development corpora: StackOverflow, Banking77, NHS comments, 20NSshort, "
        "10kGNAD, Reuters stories outside Reuters8's labels, and documents of the first four that "
        "are not in their samples. Those include their test files, whose labels this page does "
        "not use, and parts of the whole of 20NS and Reuters8. On the whole of TMN and of its "
        "titles the network starts from PPMI-SVD vectors; that was chosen on TMN's validation "
        "file. ANES and NLU++ played no part in any choice about topics, and nor did Reuters' "
        "titles (R21578titlesingle), though their stories did. The last table has only documents "
        "with one label. LDA, NMF and BERTopic have their defaults.\n\n"
        "NMI compares each training document's topic with its label, which no method sees. TMN, "
        "its titles and Reuters8 have only 7 or 8 labels, so there NMI falls when a method divides "
        "sport into baseball and football, and rises when it keeps one huge topic. Homogeneity is "
        "the share of the labels' entropy that the topics explain, and has no such fault. "
        "Coverage is the share of training documents that hold one of their topic's ten words, and "
        "the worst coverage is that of the worst topic. A test document is sorted by the words if "
        "it holds more of its own topic's ten words than of any other's. NPMI is that of the ten "
        "words over whole test documents; a pair never seen together scores -1. CPU time is that "
        "of learning the topics: npdocnade's and MiniLM's include reading the texts, the others' "
        "start from word ids. Jobs ran on a busy machine, so these times are rough. The other rows "
        "of npdocnade find topics twice, so their times are a little too long. Reuters8 is "
        "unbalanced: half of it has one label.",
        {title: comparison(data, *choices) for title, choices in tables.items()},
        ("tomotopy", "bertopic", "sentence-transformers", "onnxruntime"),
    )


if __name__ == "__main__":
    main()
