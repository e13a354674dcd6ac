"""Topic shares, Other, topics from seed words, and topics that are carried over to new data."""

import warnings
from collections import Counter
from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.metrics import f1_score

from npdocnade import DocNADE

from . import corpora
from .harness import (
    common_options,
    mean_of,
    percent,
    result_of,
    run_jobs,
    score,
    table,
    write_results,
)
from .topic_methods import default_model

SEEDS = (0, 1)
PAIRS = 2000
SEED_WORDS = {
    "cocoa": "cocoa",
    "cpi": "inflation consumer prices",
    "jobs": "unemployment jobless",
    "rubber": "rubber",
    "copper": "copper",
}
REUTERS = ("R21578single", "R21578")
UNTRIED = (  # these groups played no part in setting a threshold
    "alt.atheism",
    "comp.os.ms-windows.misc",
    "comp.sys.ibm.pc.hardware",
    "comp.sys.mac.hardware",
    "rec.motorcycles",
    "soc.religion.christian",
    "talk.politics.misc",
    "talk.religion.misc",
)


def joined_documents(data: Path, seed: int) -> dict[str, Any]:
    model, texts = default_model(data, "TMN", seed), corpora.labelled(data, "TMN").test.texts
    topics = model.predict(texts)
    pairs = np.random.default_rng(0).choice(np.flatnonzero(topics >= 0), (2 * PAIRS, 2))
    pairs = pairs[topics[pairs[:, 0]] != topics[pairs[:, 1]]][:PAIRS]
    joined = [f"{texts[first]} {texts[second]}" for first, second in pairs]
    return {
        method.__name__: float(
            np.mean(
                np.all(np.sort(np.argsort(method(joined))[:, -2:]) == np.sort(topics[pairs]), 1)
            )
        )
        for method in (model.topic_shares, model.document_topics)
    }


def other_shares(data: Path, name: str, seed: int) -> dict[str, Any]:
    model = default_model(data, name, seed)
    new = {
        "held out": corpora.labelled(data, name).test.texts,
        "reviews": [t for t in corpora.everyday(data, "amazon_alexa.tsv").texts if t.strip()],
        "abstracts": [t for t in corpora.everyday(data, "eurovis.csv").texts if t.strip()],
    }
    with warnings.catch_warnings(action="ignore"):  # that many are Other
        return {key: np.mean([d["other"] for d in model.assign(t)]) for key, t in new.items()}


def seeded(data: Path, name: str, seed: int) -> dict[str, Any]:
    model, splits = default_model(data, name, seed), corpora.labelled(data, name)
    texts, labels = splits.train
    has_theme = {theme: [theme in own for own in labels] for theme in SEED_WORDS}
    found = model.predict(texts)
    result = {
        f"{theme} before": max(f1_score(truth, found == topic) for topic in set(found))
        for theme, truth in has_theme.items()
    }
    model.edit_topics(splits.train.texts, add=SEED_WORDS)
    for split, (texts, labels) in (("train", splits.train), ("test", splits.test)):
        names = np.array([document["name"] for document in model.assign(texts)])
        for theme in SEED_WORDS:
            result[f"{theme} {split}"] = f1_score([theme in own for own in labels], names == theme)
    return result


def carried(data: Path, group: str, seed: int) -> dict[str, Any]:
    texts, labels = corpora.labelled(data, "20NS").train
    is_new = np.array([group in own for own in labels])
    old_texts = [text for text, new in zip(texts, is_new, strict=True) if not new]
    old = DocNADE(random_state=seed).fit(old_texts)
    new = DocNADE(topics_from=old, random_state=seed).fit(texts)
    topics, names = new.predict(texts), {topic["topic"]: topic["name"] for topic in new.topics()}
    return {
        "commonest": names[Counter(topics[is_new].tolist()).most_common(1)[0][0]],
        "kept": np.mean(topics[~is_new] == old.predict(old_texts)),
        "in new": np.mean(topics[is_new] >= len(old.topics())),
        "new topics": len(new.topics()) - len(old.topics()),
    }


@click.command(help=__doc__)
@common_options
def main(data: Path, n_jobs: int) -> None:
    jobs = [(joined_documents,), *product([seeded, other_shares], REUTERS)]
    run_jobs(data, [(*job, seed) for job in jobs for seed in SEEDS], n_jobs)
    groups = sorted({own[0] for own in corpora.labelled(data, "20NS").train.labels})
    run_jobs(data, product([carried], groups, SEEDS[:1]), n_jobs)

    def get(*job: Any) -> dict[str, float]:
        return mean_of(data, [(*job, seed) for seed in SEEDS])

    shares = [
        [f"`{name}`", percent(x)] for name, x in get(joined_documents).items() if name != "seconds"
    ]
    kinds = ("held out", "reviews", "abstracts")
    other = [[name, *(percent(get(other_shares, name)[k]) for k in kinds)] for name in REUTERS]
    f1 = [
        [name, theme, words]
        + [score(get(seeded, name)[f"{theme} {k}"], 2) for k in ("before", "train", "test")]
        for name, (theme, words) in product(REUTERS, SEED_WORDS.items())
    ]
    kept = [
        [group + " †" * (group in UNTRIED), percent(r["kept"]), percent(r["in new"])]
        + [f"{r['new topics']:g}", r["commonest"]]
        for group in groups
        for r in [result_of(data, (carried, group, SEEDS[0]))]
    ]
    write_results(
        "answers",
        "Shares, Other, seed words and carried-over topics",
        "Default settings; each figure is the mean of seeds 0 and 1. The thresholds behind Other, "
        "seed words and carrying over were set on these corpora, so expect less on others; "
        "the withheld groups marked † played no part in that. "
        "R21578single is Reuters-21578's stories that have one label.",
        {
            f"{PAIRS:,} pairs of held-out TMN documents of different topics, joined": table(
                ["Method", "Both topics are the top two"], shares
            ),
            "The share of documents in Other": table(
                ["Model of", "Its held-out stories", "Product reviews", "Research abstracts"], other
            ),
            "F1 of topics that are added from seed words": table(
                ["Corpus", "Label", "Seed words", "Best topic before", "After", "After, held out"],
                f1,
            ),
            "20 Newsgroups without one group, and then whole with `topics_from`; seed 0": table(
                [
                    "Withheld group",
                    "Old posts that keep their topic",
                    "Its posts in new topics",
                    "New topics",
                    "The commonest topic of its posts",
                ],
                kept,
            ),
        },
    )


if __name__ == "__main__":
    main()
