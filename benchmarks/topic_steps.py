"""What each step of finding and naming topics gives: the scores when that step alone is changed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import numpy as np
from sklearn.metrics import homogeneity_score, normalized_mutual_info_score

from npdocnade.network import words
from npdocnade.nn.layers import unit_rows
from npdocnade.topics import clusters, describe, find, tuning
from npdocnade.topics.space import Space

from . import corpora
from .harness import common_options, mean_of, run_jobs, score, table, write_results
from .topic_methods import Task
from .topic_vectors import SAMPLE, TOPICS, network
from .topics import CORPORA, FINER, SEEDS, with_spread

_space_of = Space.of

# Each change is an object, the name of its attribute, and what takes its place.
CHANGES: dict[str, tuple[Any, str, Any]] = {
    "Nothing": (clusters, "LEAVES", clusters.LEAVES),
    "Place: W alone, without U": (words, "OUTPUT_WEIGHT", 0),
    "Place: no weight for rare words": (Space, "of", partial(_space_of, idf_power=0)),
    "Place: the shared direction stays": (
        Space,
        "of",
        lambda counts, vectors: replace(_space_of(counts, vectors), common=0 * vectors[0]),
    ),
    "Tune: not at all": (tuning, "FEWEST_DOCUMENTS", np.inf),
    "Tune: vectors are not weighted by length": (tuning, "by_length", lambda vectors: vectors),
    "Smooth: not at all": (clusters, "smoothed", lambda points: points),
    "Cut: 20 leaves, and so no merging": (clusters, "LEAVES", TOPICS),
    "Merge: no preference for small groups": (clusters, "SIZE_POWER", 0),
    "Merge: Ward's method": (clusters, "SIZE_POWER", 1),
    "Assign: leaves are not shrunk": (find, "shrunk", lambda sums, _: unit_rows(sums)),
    "Describe: by frequency alone": (describe, "word_scores", lambda inside, *_: inside),
    "Describe: no stems": (describe, "stems", lambda words, _: words),
    "Describe: passages are not ranked lower": (describe, "PASSAGE_WORDS", np.inf),
}


@cache
def reviews(data: Path) -> list[str]:
    return corpora.sample(corpora.everyday(data, "amazon_alexa.tsv"), 500).texts


def changed(data: Path, name: str, seed: int, change: str) -> dict[str, Any]:
    task = Task(data, name, SAMPLE, seed)
    model, encoded = task.model()[0], replace(task.encoded[0], texts=None)  # names are not scored
    with patch.object(*CHANGES[change]):
        model.find_topics(encoded, TOPICS, seed)
    labels, topics = [own[0] for own in task.parts[0].labels], model.topics
    strays, found = model.encoder.encode(reviews(data)), model.assign(encoded).row
    return {
        "nmi": normalized_mutual_info_score(labels, found),
        "homogeneity": homogeneity_score(labels, found),
        "largest": topics.sizes.max() / topics.sizes.sum(),
        "strays": model.assign(strays).other[strays.known > 0].mean(),
        "coverage": np.average(topics.coverage, weights=topics.sizes),
        "npmi": topics.coherence.mean(),
    }


def comparison(data: Path, names: Sequence[str]) -> str:
    def mean(change: str, of: Any = names, seeds: Any = SEEDS) -> dict[str, float]:
        return mean_of(data, product([changed], of, seeds, [change]))

    return table(
        ["Change", *names, "Mean", "Homogeneity", "Largest topic", "Reviews in Other"]
        + ["Coverage", "NPMI"],
        [
            [change, *(score(mean(change, [name])["nmi"]) for name in names)]
            + [with_spread([mean(change, seeds=[seed])["nmi"] for seed in SEEDS])]
            + [score(mean(change)["homogeneity"])]
            + [f"{mean(change)[key]:.1%}" for key in ("largest", "strays", "coverage")]
            + [score(mean(change)["npmi"])]
            for change in CHANGES
        ],
    )


@click.command(help=__doc__)
@common_options
def main(data: Path, n_jobs: int) -> None:
    run_jobs(data, product([network], CORPORA + FINER, [SAMPLE], SEEDS), n_jobs)
    run_jobs(data, product([changed], CORPORA + FINER, SEEDS, CHANGES), n_jobs)
    write_results(
        "topic_steps",
        "What each step of finding topics gives",
        f"Each network is trained once, and {TOPICS} topics are found in its training documents "
        "with one step changed. Figures are means of three seeds. The corpora's columns are the "
        "NMI of topics and labels, and the next is their mean, ± its standard deviation over "
        "the seeds. [Homogeneity](topics.md) does not reward large topics, as NMI does. "
        "Product reviews are on none of these corpora's themes, so they belong in "
        "Other. Coverage is the share of documents that hold one of their topic's ten words, and "
        "NPMI is that of those words in the training documents. Common words raise coverage "
        "without describing a topic, so read the two together. The steps were chosen on most of "
        "these corpora. Stems and passages are for the reader, whom these scores do not measure: "
        "without them a list repeats a word's forms, and a signature can name a topic.",
        {
            f"Samples of {SAMPLE:,} documents": comparison(data, CORPORA),
            f"Corpora with many labels, up to {SAMPLE:,} documents": comparison(data, FINER),
        },
    )


if __name__ == "__main__":
    main()
