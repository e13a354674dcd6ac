"""From encoded documents to a trained parent."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from npdocnade.common.training.checkpoints import Checkpoints
from npdocnade.common.training.runs import (
    Run,
    content_order,
    despite_interrupt,
    hold_out,
    require_validation,
)
from npdocnade.text.encoder import BLOCK_TOKENS, Encoder
from npdocnade.text.ragged import Ragged
from npdocnade.text.tokens import END

from ..adaptation.parts import REDUCED
from ..model import ParentModel
from ..network.network import LanguageModel
from ..settings import Settings
from ..wordclasses.pathsfile import read_classes
from .epoch import find_classes, initial_params, make_task, sample_passages

log = logging.getLogger(__name__)


def fit_parent(
    encoder: Encoder,
    documents: Ragged,
    held_out: Ragged | None,
    settings: Settings,
    seed: int,
    class_file: str | Path | None,
    checkpoints: Checkpoints,
) -> ParentModel:
    """Find the word classes, unless a `class_file` has them, and train the language model.

    After Ctrl-C it returns the best model so far, with `interrupted` set in its record.
    """
    classes = read_classes(class_file, encoder) if class_file else None
    order, n_words = content_order(documents, seed), len(encoder.words)
    if held_out is None:
        order, chosen = hold_out(order, settings.validation_fraction)
        held_out = documents.take(chosen)
    else:
        require_validation(held_out)
    if len(held_out.words) or documents.lengths[order].sum() <= settings.max_tokens:
        settings = replace(settings, max_tokens=0)

    if classes is not None:
        settings = replace(settings, class_method="file")
    else:
        if n_words < settings.n_classes:
            log.warning(
                f"there are only {n_words} words for {settings.n_classes} classes, "
                "so each word gets a class of its own"
            )
        log.info(f"finding word classes by the {settings.class_method} method")
        classes = find_classes(documents, order, n_words, settings)
    settings = replace(settings, n_classes=len(classes.sizes))
    network = LanguageModel(settings.cell, settings.hidden_size, classes)

    log.info(f"training the {settings.cell} with {settings.n_classes} classes")
    counts = documents.word_counts(n_words, order)
    params = initial_params(network, counts, np.random.default_rng(seed))
    texts = documents
    if settings.max_tokens:
        log.info(
            f"it reads a sample of {settings.max_tokens:,} tokens, which is enough for vectors; "
            "for a better language model, set `max_iter` to 1 or more"
        )
        texts = sample_passages(documents, order, settings.max_tokens, encoder.index[END], seed)
        order = np.arange(len(texts))
    task = make_task(network, texts, order, held_out, settings)
    inputs = (documents.words, documents.offsets, held_out.words, classes.of_word)
    params, record = Run(settings, seed, checkpoints, "parent", inputs).train(params, task)
    record["documents"] = int(np.count_nonzero(documents.lengths))
    if task.validate and "perplexity" not in record:  # early stopping was off, or no epoch ended
        if record["history"]:
            record["perplexity"] = record["history"][-1]["perplexity"]
        elif not record["interrupted"]:
            record["perplexity"] = task.validate(params)
    counts = documents.word_counts(n_words, np.arange(len(documents)))
    model = ParentModel(settings, seed, encoder, network, params, record, counts)
    if settings.word_step == "vocabulary":
        blocks = (block.counts(n_words).indices for block in documents.blocks(BLOCK_TOKENS))
        model.document_counts = np.sum([np.bincount(x, minlength=n_words) for x in blocks], axis=0)
    if REDUCED in settings.parts:
        return despite_interrupt(lambda: model.with_projection(documents), record)
    return model
