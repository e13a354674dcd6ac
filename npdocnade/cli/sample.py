"""The `sample` command: a sheet of rows for people to code."""

import shlex

import numpy as np

from ..coding.model import CoderModel
from ..coding.sampling import METHODS, random_rows, useful_rows
from ..coding.tables import SAMPLE_COLUMN
from ..common.cli import CorpusReader, command, log, option, options
from ..common.cli.app import given_options
from ..common.errors import InputError
from ..io.storage.tables import write_table
from ..text.tokens import Tokenizer
from .coded import (
    all_coded,
    given_codes,
    label_columns_option,
    wanted_columns,
    without_guessed_labels,
)

OWN_OPTIONS = ("corpus", "model_path", "output", "count", "method", "seed", "quiet")


@command(
    "npdocnade sample feedback.csv -n 200 -o to_code.xlsx\n"
    "npdocnade sample feedback.csv -m coder.npz -n 50 --method useful -o more.xlsx"
)
@options.corpus()
@options.model(required=False)
@options.output("table", "The sheet to write: .csv, .xlsx or .parquet.")
@options.count("-n,--rows", "count", 50, "Number of rows to code.")
@option(
    "--method",
    "random rows also correct the shares. useful ones are those that the coder is least sure of.",
    kind=METHODS,
    default="random",
)
@label_columns_option
@options.seed
def sample(
    corpus: CorpusReader, model_path: str | None, output: str, count: int, method: str, seed: int
) -> None:
    """Write rows of CORPUS for people to code, as a sheet that `learn --coded` reads back.

    It leaves out non-answers, and the rows that the coder learnt from or --label-column codes.
    """
    if method == "useful" and not model_path:
        raise InputError("--method useful asks a coder what it is unsure of: name one with -m")
    model = CoderModel.load(model_path) if model_path else None
    wanted, documents = wanted_columns(corpus), list(without_guessed_labels(corpus).rows())
    texts = [document.text for document in documents]
    if model:
        coded = all_coded(model, corpus, documents)
        is_open = coded.is_open
    else:
        is_blank = [codes is None for codes in given_codes(corpus, documents, wanted)]
        no_answer = list(map(Tokenizer(finds_non_answers=True).is_no_answer, texts))
        is_open = is_blank & ~np.array(no_answer)
    if method == "useful":
        rows = useful_rows(texts, coded, count)
    else:
        rows = random_rows(is_open, count, seed)
    if len(rows) < count:
        log.warning(f"only {len(rows):,} rows are left to code")
    cells = ([documents[row].id, texts[row], None, method] for row in rows)
    write_table(output, ["id", "text", "themes", SAMPLE_COLUMN], cells, wrap=True)
    log.info(f"wrote {output}: {_next_steps(model, corpus.path, output)}")


def _next_steps(model: CoderModel | None, corpus: str, sheet: str) -> str:
    """`learn` starts afresh, so its command must name the earlier codes as well as the sheet."""
    earlier = model.learnt_with if model else ()
    words = [*(earlier or given_options(lambda param: param.name not in OWN_OPTIONS))]
    if model and model.label_columns and not {"--label-column", "--label-columns"} & set(words):
        words += ["--label-column", model.label_columns[0]]
    none_label = (model.none_label if model else None) or "none"
    words += ["--none-label", none_label] * ("--none-label" not in words) + ["--coded", sheet]
    return (
        f"put each row's codes under themes, with | between them, or {none_label}. Then "
        f"run: {shlex.join(['npdocnade', 'learn', corpus, *words, '-o', 'coder.npz'])}"
    )
