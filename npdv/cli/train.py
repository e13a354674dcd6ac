"""The commands that make a model or vectors: `train`, `vectorize` and `demo`."""

from collections.abc import Iterable, Iterator
from typing import Any

import click
import numpy as np

import npdv
from npdocnade.common.batches import batches
from npdocnade.common.cli import CorpusReader, command, log, option, options, vectors
from npdocnade.common.cli.demo import CREDIT, demo_documents
from npdocnade.common.cli.paths import Output
from npdocnade.common.cli.training import checkpoints_of, print_validation, saving
from npdocnade.common.errors import InputError
from npdocnade.common.progress import quietly
from npdocnade.common.search.vectors import block_size
from npdocnade.common.spool import Spool
from npdocnade.common.top import best_rows
from npdocnade.io.reading.documents import Document
from npdocnade.nn.layers import unit_rows
from npdocnade.text.encoder import Encoded, note_empty
from npdocnade.text.excerpts import excerpt

from ..settings import HELD_OUT
from .parent import load_parent, new_estimator, parent_options, pop_execution

BLOCK_TOKENS = 2**22  # are adapted to at a time

DEMO_CLASSES = 200  # the demo's corpus is too small for the default number
DEMO_WORDS = ("tuesday", "said", "two", "australia")  # their classes are shown
DEMO_STORIES = (0, 1, 2)  # their nearest stories are shown


@command("npdv train essays.csv -o lm.npz --cell rnn")
@options.corpus()
@options.output("model", "Where to write the model (.npz).")
@parent_options
@options.training
@options.as_json
def train(
    corpus: CorpusReader, output: str, seed: int, resume: bool, as_json: bool, **given: Any
) -> None:
    """Train a language model (the parent) on CORPUS.

    It prints the perplexity of some documents that it holds out from training.

    CORPUS is a file (such as CSV, JSON, or one document per line), a folder, an archive, or - for
    standard input.
    """
    if given["validation_fraction"] is None:
        given["validation_fraction"] = HELD_OUT
    validation, estimator = given.pop("validation"), new_estimator(given, corpus, seed)
    with checkpoints_of(output, resume) as checkpoints, saving(estimator, output):
        X_val = list(validation.contents()) if validation else None
        estimator.set_params(checkpoint_dir=checkpoints).fit(corpus.contents(), X_val=X_val)
    print_validation(estimator.model_, as_json)


@command(
    "npdv vectorize essays.csv -o vectors.npy --save-model lm.npz\n"
    "npdv vectorize new.csv -o new.npy -m lm.npz --jobs 2"
)
@options.corpus()
@options.output("vectors", "Where to write the vectors (.npy, .csv, .parquet or .txt).")
@options.model(required=False)
@option(
    "--save-model FILE",
    "Also save the trained model, so that later documents get comparable vectors.",
    kind=Output("model"),
)
@parent_options
@options.training
@options.jobs
def vectorize(
    corpus: CorpusReader,
    output: str,
    model_path: str | None,
    save_model: str | None,
    seed: int,
    resume: bool,
    **given: Any,
) -> None:
    """Write one vector per document of CORPUS.

    Without -m, a language model (the parent) is first trained on CORPUS. Each document then adapts
    a few of its parameters, and their change is the document's vector. The default LSTM reads only
    a sample of a large corpus, unless you give --epochs or ask for validation.
    """
    if model_path and save_model:
        raise InputError("--save-model saves a newly trained model: drop it or -m")
    execution = pop_execution(given)
    if model_path:
        model = load_parent(model_path, given)
        blocks = corpus.blocks(model.encoder, vectors.IF_EMPTY, most=block_size(model))
    else:
        validation = given.pop("validation")
        X_val = list(validation.contents()) if validation else None
        estimator = new_estimator(given, corpus, seed)
    with checkpoints_of(output, resume) as checkpoints, Spool[Document]() as names:
        if not model_path:
            # The word ids of training are used again, so the corpus is read only once.
            with saving(estimator, save_model):
                X = corpus.contents(_noting_names(corpus.documents(), names))
                encoded = estimator.set_params(checkpoint_dir=checkpoints)._fit(X, X_val)
            model = estimator.model_
            blocks = _blocks(names, encoded, block_size(model))
        log.info("adapting the parent to each document")
        vectors.write(output, model, blocks, execution._replace(checkpoints=checkpoints))


def _noting_names(documents: Iterable[Document], names: Spool[Document]) -> Iterator[Document]:
    """Pass `documents` on, and keep each one's id and labels in `names`."""
    for document in documents:
        names.append(Document(document.id, "", document.labels))
        yield document


def _blocks(
    names: Spool[Document], encoded: Encoded, most: int
) -> Iterator[tuple[list[Document], Encoded]]:
    """What `CorpusReader.blocks` gives, for a corpus that has been read."""
    lengths = encoded.documents.lengths
    for rows in batches(range(len(names)), lambda row: lengths[row], BLOCK_TOKENS, most):
        yield [names[row] for row in rows], encoded.take(rows)
    note_empty(int(np.sum(encoded.known == 0)), vectors.IF_EMPTY)


@command("npdv demo")
@options.seed
def demo(seed: int) -> None:
    """Try npdv on 300 news stories.

    It shows some word classes, and which stories are alike.
    """
    click.echo(f"Training on {CREDIT}.")
    estimator = npdv.DocumentVectors(n_classes=DEMO_CLASSES, random_state=seed)
    with quietly():
        texts = [document.text for document in demo_documents()]
        rows = estimator.fit_transform(texts)
    click.echo("\nSome word classes, found from the words' neighbours alone:")
    for word_class in estimator.word_classes():
        if set(DEMO_WORDS) & set(word_class["words"]):
            click.echo("  " + " ".join(word_class["words"][:10]))
    click.echo(f"\nEach story is now {rows.shape[1]} numbers. The first three, with their nearest:")
    rows = unit_rows(rows)
    for story in DEMO_STORIES:
        cosines = np.where(np.arange(len(texts)) == story, np.nan, rows @ rows[story])
        click.echo(f"\n  {excerpt(texts[story], 94)}")
        for row in best_rows(cosines, 2):
            click.echo(f"    {cosines[row]:.2f}  {excerpt(texts[row], 86)}")
    click.echo(
        "\nNow on your own file:\n  npdv vectorize yours.csv -o vectors.npy --save-model lm.npz"
    )
