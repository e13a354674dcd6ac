"""The commands that change a model's topics and leave its network alone: `retopic` and `edit`."""

import os
from typing import Any

import click

import npdocnade

from ..arguments import TopicArguments
from ..common.cli import CorpusReader, command, log, option, options
from ..common.errors import InputError
from ..io.reading.documents import Document
from ..report.changes import topic_edits
from ..text.encoder import Encoded, Encoder, note_empty
from .topics import print_topics

new_model = options.output("model", "Where to write the model; it may be the same file.")


@command("npdocnade retopic reviews.csv -m model.npz --topics 50 -o model50.npz")
@options.corpus()
@options.model(replaceable=True)
@options.of_arguments(TopicArguments, "n_topics")
@new_model
@options.seed
def retopic(corpus: CorpusReader, model_path: str, n_topics: Any, output: str, seed: int) -> None:
    """Find new topics in CORPUS with the same network.

    With the corpus and seed of training, more topics divide the earlier ones and fewer join them.
    Edits are not kept.
    """
    estimator = npdocnade.DocNADE.load(model_path)
    encoded, stored_seed = _read(corpus, estimator.model_.encoder), estimator.random_state
    n_topics = "auto" if n_topics is None else n_topics
    estimator.set_params(random_state=seed).retopic(encoded, n_topics)
    estimator.set_params(random_state=stored_seed).save(output)
    log.info(f"wrote {output} with {len(estimator.topics()):,} topics")


@command(
    "npdocnade edit reviews.csv -m model.npz -o edited.npz --rename 3=Billing --merge 3,7\n"
    'npdocnade edit reviews.csv -m model.npz -o edited.npz --add "Fraud=fraud scam stolen"\n'
    "npdocnade edit reviews.csv -m model.npz -o edited.npz --changes changes.json"
)
@options.corpus()
@options.model(replaceable=True)
@new_model
@option("--rename N=NAME", "Give topic N this name.", multiple=True)
@option(
    "--merge N,N[,N]",
    "Make these topics one, with the first number.",
    kind=options.CommaList(click.INT),
    multiple=True,
)
@option(
    "--drop N[,N]",
    "Remove topic N. Its documents become Other.",
    kind=options.CommaList(click.INT),
    multiple=True,
)
@option("--add NAME=WORDS", "Add a topic from seed words.", multiple=True)
@option("--changes FILE", "Make the changes that were saved in a report's page.", multiple=True)
def edit(
    corpus: CorpusReader,
    model_path: str,
    output: str,
    rename: tuple[str, ...],
    merge: tuple[tuple[int, ...], ...],
    drop: tuple[tuple[int, ...], ...],
    add: tuple[str, ...],
    changes: tuple[str, ...],
) -> None:
    """Rename, merge, drop or add topics, and list the result. Each option can be repeated.

    Unless they are only renamed, the topics are counted and described again in CORPUS, so give the
    training corpus. Those that you do not name keep their numbers and names.
    """
    names = _pairs("--rename", rename, "3=Billing", int)
    seeds = _pairs("--add", add, '"Fraud=fraud scam"', str)
    estimator = npdocnade.DocNADE.load(model_path)
    model = estimator.model_
    edits: dict[str, Any] = {"rename": names, "merge": merge, "drop": sum(drop, ()), "add": seeds}
    piped = None
    if changes:  # the corpus is gone through twice, which a pipe allows only from memory
        if corpus.path == "-" or not (os.path.isfile(corpus.path) or os.path.isdir(corpus.path)):
            piped = list(corpus.documents(model.encoder))
        texts = (document.text for document in piped or corpus.documents(model.encoder))
        edits = topic_edits(changes, texts, model.topics, **edits)
    estimator.edit_topics(_read(corpus, model.encoder, piped), **edits)
    estimator.save(output)
    print_topics(estimator.topics(), model.topics.counts, model.topics.no_answer)
    log.info(f"wrote {output}")


def _read(corpus: CorpusReader, encoder: Encoder, piped: list[Document] | None = None) -> Encoded:
    encoded = corpus.encode(piped or corpus.documents(encoder), encoder)
    note_empty(int(((encoded.known == 0) & ~encoded.no_answer).sum()), "counted as Other")
    return encoded


def _pairs(flag: str, entries: tuple[str, ...], example: str, kind: type) -> dict[Any, str]:
    pairs: dict[Any, str] = {}
    for entry in entries:
        key, equals, value = (part.strip() for part in entry.partition("="))
        if not equals or (kind is int and not key.isdecimal()):
            raise InputError(f"{flag} takes a value such as {example}, not {entry!r}")
        if kind(key) in pairs:
            raise InputError(f"{flag} names {key} twice")
        pairs[kind(key)] = value
    return pairs
