"""Our speed beside the peers', as ratios from one run. Let nothing else run meanwhile."""

from pathlib import Path
from typing import Any

import click

from . import speed_adaptation, speed_topics
from .harness import data_option, result_of, table, verdict, write_results

RACES = (
    speed_topics.full_softmax,
    speed_topics.time_to_perplexity,
    speed_topics.train_command,
    speed_topics.tree_softmax,
    speed_topics.inference,
    speed_adaptation.lstm_training,
    speed_adaptation.adaptation,
    speed_adaptation.vectorize_command,
)


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    rows: list[list[Any]] = []
    for race in RACES:
        for work, peer, ours, theirs, target in result_of(data, (race,))["rows"]:
            ratio = theirs / ours
            rows.append(
                [
                    work,
                    peer,
                    f"{ours:.3g}",
                    f"{theirs:.3g}",
                    f"{ratio:.3g}x",
                    f"{target:g}x {verdict(ratio >= target)}",
                ]
            )
    write_results(
        "speed",
        "Speed",
        "The programs of a row run in turn, three times, and each time is the median; the topic "
        "models' training loops also take turns ten times within a run. The ratio is the peer's "
        "time over ours. Before timing, our losses and gradients (and adapted parameters) are "
        "checked against PyTorch's on the same weights. A softmax row is one epoch of every "
        "position, with 200 hidden units and Adam; batches of 100 are the paper's, and 256 our "
        "default on TMN. The C allocator is set to keep freed memory, which spares PyTorch its "
        "page faults.",
        {"Ratios": table(["Work", "Peer", "Ours, s", "Peer, s", "Ratio", "Target"], rows)},
        ("torch", "tomotopy", "gensim"),
    )


if __name__ == "__main__":
    main()
