"""Time and peak memory of whole commands, on generated corpora of growing size."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from .harness import result_of, run_command, table, verdict, write_results

LIMIT_MB, N_THEMES = 1000, 20


def write_corpus(path: Path, lengths: Sequence[int], n_words: int) -> Path:
    """Zipf's law, its ranks shifted by each document's theme. Every word occurs at least thrice."""
    rng = np.random.default_rng(0)
    shares = np.cumsum(1 / np.arange(1, n_words + 1))
    shifts = np.repeat(rng.integers(N_THEMES, size=len(lengths)) * 50, lengths)
    words = (np.searchsorted(shares, shares[-1] * rng.random(len(shifts))) + shifts) % n_words
    words[rng.permutation(len(words))[: 3 * n_words]] = np.arange(3 * n_words) % n_words
    with path.open("w") as file:
        for document in np.split(words, np.cumsum(lengths)[:-1]):
            print(*(f"w{word}" for word in document.tolist()), file=file)
    return path


def topic_commands(folder: Path, n_documents: int) -> dict[str, Any]:
    """The same two epochs at both sizes, so that only the corpus differs."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus = write_corpus(Path(scratch, "c.txt"), [12] * n_documents, 5000)
        model = f"{scratch}/m.npz"
        return {
            "`npdocnade train`, 2 epochs": run_command(
                "npdocnade", "train", corpus, "-o", model, "--epochs", 2
            ),
            "`npdocnade vectorize`": run_command(
                "npdocnade", "vectorize", corpus, "-m", model, "-o", f"{scratch}/v.npy"
            ),
        }


def language_commands(folder: Path, n_documents: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = write_corpus(Path(scratch, "c.txt"), [12] * n_documents, 2000)
        model = f"{scratch}/m.npz"
        return {
            "`npdv train`": run_command("npdv", "train", corpus, "-o", model),
            "`npdv vectorize`": run_command(
                "npdv", "vectorize", corpus, "-m", model, "-o", f"{scratch}/v.npy"
            ),
        }


LONG = [1_000_000] + [12] * 5000
EXTREMES = {
    "One document of 1,000,000 tokens among 5,000 short ones, 20,000 words": (
        LONG,
        20_000,
        "npdocnade train --vocab-size 20000 --min-df 1 --epochs 2",
    ),
    "The same, at every position, with the tree": (
        LONG,
        20_000,
        "npdocnade train --vocab-size 20000 --min-df 1 --epochs 2 --objective positions "
        "--softmax tree",
    ),
    "100,000 words with the tree": (
        [12] * 50_000,
        100_000,
        "npdocnade train --vocab-size 100000 --epochs 3 --softmax tree",
    ),
    "Classes for 50,000 words, by exchange": ([500] * 2000, 50_000, "npdv train --epochs 0"),
    "Classes for 50,000 words, by Brown clustering": (
        [500] * 2000,
        50_000,
        "npdv train --epochs 0 --class-method brown",
    ),
}


def extreme(folder: Path, name: str) -> dict[str, Any]:
    lengths, n_words, command = EXTREMES[name]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = write_corpus(Path(scratch, "c.txt"), lengths, n_words)
        return {"run": run_command(*command.split(), corpus, "-o", f"{scratch}/m.npz")}


@click.command(help=__doc__)
def main() -> None:
    growth, extremes = [], []
    for commands, size in ((topic_commands, 50_000), (language_commands, 10_000)):
        small, large = (result_of(Path(), (commands, n)) for n in (size, 10 * size))
        for name in [key for key in small if key != "seconds"]:
            (t1, m1), (t10, m10) = small[name], large[name]
            holds = m10 < LIMIT_MB and ("vectorize" not in name or m10 <= 2 * m1)
            growth.append(
                [
                    name,
                    f"{size:,}",
                    f"{t1:.1f}",
                    f"{t10:.1f}",
                    f"{t10 / t1:.1f}x",
                    f"{m1:.0f}",
                    f"{m10:.0f}",
                    verdict(holds),
                ]
            )
    for name, (_, _, command) in EXTREMES.items():
        peak = result_of(Path(), (extreme, name))["run"][1]
        extremes.append([name, f"`{command}`", f"{peak:.0f}", verdict(peak < LIMIT_MB)])
    write_results(
        "growth",
        "Growth and memory",
        "Generated documents of 12 words, unless a row says otherwise; one run each. Memory is the "
        "process's peak resident size. It must stay under 1 GB, and `vectorize` may at most "
        "double it.",
        {
            "Ten times the documents": table(
                [
                    "Command",
                    "Documents at 1x",
                    "s at 1x",
                    "s at 10x",
                    "Time",
                    "MB at 1x",
                    "MB at 10x",
                    "Memory",
                ],
                growth,
            ),
            "Extremes": table(["Case", "Command", "Peak MB", "Memory"], extremes),
        },
        options="",
    )


if __name__ == "__main__":
    main()
