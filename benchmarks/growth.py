"""Time and peak memory of whole commands, on generated corpora of growing size."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from npdv import DocumentVectors

from .harness import median_seconds, result_of, run_command, table, verdict, write_results

N_THEMES, SHORT = 20, 12
SIZES, LIMIT_MB = (50_000, 500_000), 1000
LINEAR = 12  # times the seconds for ten times the documents, with room for the machine's drift
# Early stopping would give the two sizes different numbers of epochs.
TRAIN_OPTIONS = {"npdocnade": ("--epochs", 2), "npdv": ()}

LONG = [1_000_000] + [SHORT] * 5000
LONG_CASE = "One document of 1,000,000 tokens among 5,000 short ones, 20,000 words"
LONG_TRAIN = "npdocnade train --vocab-size 20000 --min-df 1"
EXTREMES = [
    (LONG_CASE, LONG, 20_000, f"{LONG_TRAIN} --epochs 2"),
    (LONG_CASE, LONG, 20_000, f"{LONG_TRAIN} --epochs 2 --objective positions --softmax tree"),
    (LONG_CASE, LONG, 20_000, f"{LONG_TRAIN} --epochs 1 --objective positions --hidden 50"),
    (LONG_CASE, LONG, 20_000, "npdv vectorize"),
    (
        "50,000 documents, 100,000 words",
        [SHORT] * 50_000,
        100_000,
        "npdocnade train --vocab-size 100000 --softmax tree",
    ),
    *(
        ("Classes for 50,000 words, 1,000,000 tokens", [500] * 2000, 50_000, command)
        for command in ("npdv train --epochs 0", "npdv train --epochs 0 --class-method brown")
    ),
]


def generate(lengths: Sequence[int], n_words: int) -> list[str]:
    """Zipf's law, its ranks shifted by each document's theme. Every word occurs at least thrice."""
    rng = np.random.default_rng(0)
    shares = np.cumsum(1 / np.arange(1, n_words + 1))
    shifts = np.repeat(rng.integers(N_THEMES, size=len(lengths)) * 50, lengths)
    words = (np.searchsorted(shares, shares[-1] * rng.random(len(shifts))) + shifts) % n_words
    words[rng.permutation(len(words))[: 3 * n_words]] = np.arange(3 * n_words) % n_words
    documents = np.split(words, np.cumsum(lengths)[:-1])
    return [" ".join(f"w{word}" for word in document.tolist()) for document in documents]


def write_corpus(folder: str, lengths: Sequence[int], n_words: int) -> Path:
    path = Path(folder, "corpus.txt")
    path.write_text("\n".join(generate(lengths, n_words)) + "\n")
    return path


def both_commands(_: Path, program: str, n_documents: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        corpus, model = write_corpus(scratch, [SHORT] * n_documents, 5000), f"{scratch}/m.npz"
        train = run_command(program, "train", corpus, "-o", model, *TRAIN_OPTIONS[program])
        vectorize = run_command(program, "vectorize", corpus, "-m", model, "-o", f"{scratch}/v.npy")
    return {"train": train, "vectorize": vectorize}


def extreme(_: Path, index: int) -> dict[str, Any]:
    lengths, n_words, command = EXTREMES[index][1:]
    with tempfile.TemporaryDirectory() as scratch:
        output = f"{scratch}/out.npy" if "vectorize" in command else f"{scratch}/m.npz"
        corpus = write_corpus(scratch, lengths, n_words)
        return {"peak": run_command(*command.split(), corpus, "-o", output)[1]}


def unequal_lengths(_: Path) -> dict[str, Any]:
    """Adapt to as many documents and tokens twice: of one length, and of log-normal lengths."""
    lengths = np.ceil(np.random.default_rng(0).lognormal(4, 1.5, 2000)).astype(int)
    even = [len(part) for part in np.array_split(np.arange(lengths.sum()), len(lengths))]
    corpora = [generate(sizes, 5000) for sizes in (even, lengths.tolist())]
    model = DocumentVectors(max_iter=0).fit(corpora[0])
    equal, unequal = median_seconds(*(partial(model.transform, texts) for texts in corpora))
    return {"ratio": unequal / equal, "range": [int(lengths.min()), int(lengths.max())]}


def growth_table() -> str:
    rows = []
    for program, options in TRAIN_OPTIONS.items():
        small, large = (result_of(Path(), (both_commands, program, n)) for n in SIZES)
        for command in ("train", "vectorize"):
            (t1, m1), (t10, m10) = small[command], large[command]
            words = (program, command, *(options if command == "train" else ()))
            fits = m10 < LIMIT_MB and (command == "train" or m10 <= 2 * m1)
            time = (f"{t1:.1f}", f"{t10:.1f}", f"{t10 / t1:.1f}x {verdict(t10 <= LINEAR * t1)}")
            memory = (f"{m1:.0f}", f"{m10:.0f}", f"{m10 / m1:.1f}x {verdict(fits)}")
            rows.append([f"`{' '.join(map(str, words))}`", *time, *memory])
    return table(
        ["Command", "s at 1x", "s at 10x", "Time", "MB at 1x", "MB at 10x", "Memory"], rows
    )


def extremes_table() -> str:
    rows = []
    for index, (case, _, _, command) in enumerate(EXTREMES):
        peak = result_of(Path(), (extreme, index))["peak"]
        rows.append([case, f"`{command}`", f"{peak:.0f} {verdict(peak < LIMIT_MB)}"])
    return table(["Corpus", "Command", "Peak MB"], rows)


@click.command(help=__doc__)
def main() -> None:
    uneven = result_of(Path(), (unequal_lengths,))
    write_results(
        "growth",
        "Growth and memory",
        f"Generated documents of {SHORT} words from 5,000, unless a row says otherwise; one run "
        f"each, start-up included. Ten times the documents may take {LINEAR} times as long. Memory "
        "is the process's peak resident size. It must stay under 1 GB, and that of `vectorize` may "
        "at most double.",
        {
            f"From {SIZES[0]:,} to {SIZES[1]:,} documents": growth_table(),
            "Extremes": extremes_table(),
            "Unequal lengths": "Adapting to 2,000 documents of {:,} to {:,} words takes {:.2f} "
            "times as long as to the same number of tokens in equal documents (medians of "
            "three).".format(*uneven["range"], uneven["ratio"]),
        },
        options="",
    )


if __name__ == "__main__":
    main()
