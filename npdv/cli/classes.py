"""The `classes` command."""

import npdv
from npdocnade.common.cli import command, log, options, print_json, print_rows

from ..wordclasses.pathsfile import write_paths


@command("npdv classes -m lm.npz -o paths.txt")
@options.model()
@options.output(
    "classes", "Write every word to this file, with its bits and its count.", required=False
)
@options.count("--words", "n_words", 10, "Number of words to show per class; --json shows all.")
@options.as_json
def classes(model_path: str, output: str | None, n_words: int, as_json: bool) -> None:
    """Show the word classes, or write them in the usual paths format."""
    rows = npdv.DocumentVectors.load(model_path).word_classes()
    if output:
        entries = (
            (row["path"], word, count)
            for row in rows
            for word, count in zip(row["words"], row["counts"], strict=True)
        )
        write_paths(output, entries)
        log.info(f"wrote {output}")
    if as_json:
        print_json(rows)
    elif not output:
        for row in rows:
            row |= {"size": len(row["words"]), "words": row["words"][:n_words]}
        print_rows([{key: row[key] for key in ("path", "size", "words")} for row in rows])
