"""A trained parent: all that a model file holds, and the vectors that follow from it."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np
from threadpoolctl import threadpool_limits

from npdocnade.common.batches import batches
from npdocnade.common.errors import InputError
from npdocnade.common.loading import load_model
from npdocnade.common.progress import Progress
from npdocnade.common.training.checkpoints import Checkpoints, fingerprint
from npdocnade.common.training.parallel import HERE, Execution, Mapper, workers
from npdocnade.common.training.runs import content_order
from npdocnade.io.storage.modelfile import Saved
from npdocnade.nn.gradients import Params
from npdocnade.nn.weights import checked_weights
from npdocnade.text.encoder import Encoder
from npdocnade.text.ragged import Ragged
from npdocnade.text.tokens import END

from .adaptation.adapt import LANES, WORD_BIAS, adapted_parameters, lanes
from .adaptation.parts import REDUCED, vectorize, width_of
from .adaptation.reduction import CLASS_AXES, UNIT_AXES, Projection, fit_projection
from .arguments import VECTOR_SETTINGS
from .network.network import LanguageModel
from .network.pieces import groups_by_length
from .reference.vectors import Recipe
from .settings import Settings, from_preset, revised
from .wordclasses.classes import WordClasses

log = logging.getLogger(__name__)

KIND = "npdv"
PROJECTION_DOCUMENTS = 1024  # enough to find the leading axes of k_r
PROJECTION_TOKENS = 2**19  # fewer documents are used if they are long, to keep the fit quick
JOB_TOKENS = 2**15  # a job is at least this much work, so that sending or saving it costs little
JOB_ENTRIES = 2**22  # a job also ends when its vectors hold this many numbers; b_w's are wide


@dataclass
class ParentModel:
    settings: Settings
    seed: int
    encoder: Encoder
    network: LanguageModel
    params: Params
    training: dict[str, Any]
    word_counts: np.ndarray  # (V,) in the training corpus
    projection: Projection | None = None  # only for the part k_r
    # The vector arguments as the user gave them.
    choices: dict[str, Any] = field(default_factory=dict)
    # (V,) the training documents that have each word. The `paper` preset and models of formats 1
    # and 2 have none, and their b_w takes its step within the classes.
    document_counts: np.ndarray | None = None

    @property
    def width(self) -> int:
        """Entries in a vector."""
        return width_of(self.settings.parts, self.network.shapes)

    @property
    def recipe(self) -> Recipe:
        """How each document adapts the parent, and what its vector is made of."""
        settings, end = self.settings, self.encoder.index[END]
        by_sentence = settings.adapt_reset == "sentence"
        if (counts := self.document_counts) is None:
            word_weights = np.log((self.word_counts + 1).sum() / (self.word_counts + 1))
        else:
            word_weights = 1 + np.log((1 + counts[end]) / (1 + counts))  # every document has an end
        return Recipe(
            settings.adapt,
            settings.adapt_rate,
            settings.adapt_passes,
            settings.adapt_window,
            reset_at=end if by_sentence else None,
            piece=settings.adapt_piece if by_sentence else 0,  # a cut would lose the state
            word_weights=word_weights,
            within_classes=counts is None,
            parts=settings.parts,
            printed=settings.form == "printed",
            projection=self.projection or (),
        )

    def choosing(self, choices: dict[str, Any]) -> Self:
        """This parent, set to vectorize as the arguments `choices` say; None is a default."""
        if choices == self.choices:
            return self
        fresh = from_preset(choices | {"preset": None, "cell": self.settings.cell})
        chosen = {name: getattr(fresh, name) for name in VECTOR_SETTINGS}
        return replace(self, settings=replace(self.settings, **chosen), choices=choices)

    def changing(self, changes: Mapping[str, Any]) -> Self:
        """The same, for some of those arguments. A new `adapt` alone resets `parts`."""
        reset = {"parts": None} if "adapt" in changes else {}
        return self.choosing({**self.choices, **reset, **changes})

    def with_weights(self, by_word: Any) -> Self:
        """This model with other weights, whose Q and b_w are in the order of the vocabulary."""
        params = self.network.by_class(checked_weights(by_word, self.network.shapes))
        if all(np.array_equal(value, self.params[name]) for name, value in params.items()):
            return self
        kept = {name: x for name, x in self.training.items() if name == "documents"}
        record = kept | {"history": [], "interrupted": False}
        settings = replace(self.settings, max_tokens=0)
        return replace(self, params=params, training=record, settings=settings)

    def note_sample(self) -> None:
        """Warn that a perplexity is that of a parent which was trained only for its vectors."""
        if self.settings.max_tokens:
            log.warning(
                f"this parent read only {self.settings.max_tokens:,} tokens, which is enough for "
                "vectors: for a lower perplexity, train it with `max_iter` set to 1 or more"
            )

    def adapted(self, documents: Ragged) -> Iterator[tuple[np.ndarray, Params]]:
        """Groups of the documents that have words: their indices and adapted parameters."""
        how = self.recipe
        # Workers get memory-mapped arrays, and every slice of those costs a call in Python.
        parent = {name: np.asarray(value) for name, value in self.params.items()}
        for group in groups_by_length(documents, lanes(parent, how), how.piece):
            yield group, adapted_parameters(self.network, parent, documents.take(group), how)

    def with_projection(self, documents: Ragged) -> Self:
        """This model, with the projection for k_r fitted to a sample of `documents`."""
        order = content_order(documents, self.seed)[:PROJECTION_DOCUMENTS]
        enough = np.searchsorted(np.cumsum(documents.lengths[order]), PROJECTION_TOKENS)
        groups = self.adapted(documents.take(order[: max(int(enough), LANES)]))
        changes = (own["K"] - self.params["K"] for _, own in groups)
        return replace(self, projection=fit_projection(changes))

    def vectors(self, documents: Ragged, execution: Execution = HERE) -> np.ndarray:
        """(documents, width); zeros for a document with no words."""
        with self.vectorizer(execution) as vectors_of:
            return vectors_of(documents)

    def query_vector(self, query: Ragged) -> np.ndarray:
        """(width,) for searching with one text."""
        return self.vectors(query)[0]

    @contextmanager
    def vectorizer(self, execution: Execution) -> Iterator[Callable[[Ragged], np.ndarray]]:
        """`vectors` for block after block of a corpus, with the workers started only once."""
        self.require_projection()
        is_stuck = self.recipe.within_classes and self.network.classes.sizes.max() == 1
        if WORD_BIAS in self.settings.parts and is_stuck:
            log.warning(
                f"{WORD_BIAS} cannot change, because every word is alone in its class: "
                "train with a lower `n_classes`"
            )
        with workers(self, execution) as run_all:
            yield lambda documents: self._run_jobs(documents, run_all, execution.checkpoints)

    def require_projection(self) -> None:
        """Refuse the part k_r if the model was not trained for it."""
        if REDUCED in self.settings.parts and not self.projection:
            raise InputError(
                f"this model has no projection for {REDUCED}: "
                f"train a new one with `parts` set to {REDUCED}"
            )

    def _run_jobs(self, documents: Ragged, run_all: Mapper, checkpoints: Checkpoints) -> np.ndarray:
        vectors = np.zeros((len(documents), self.width), np.float32)
        work = fingerprint(self.settings, *self.params.values()) if checkpoints.folder else ""
        pending, n_lanes = [], lanes(self.params, self.recipe)
        groups, lengths = groups_by_length(documents, n_lanes, self.recipe.piece), documents.lengths
        max_groups = JOB_ENTRIES / (n_lanes * self.width)
        for batch in batches(groups, lambda group: lengths[group].sum(), JOB_TOKENS, max_groups):
            indices = np.concatenate(batch)
            job = documents.take(indices)
            name = "vectors-" + fingerprint(job.words, job.offsets)[:32]
            if saved := checkpoints.load(name, work):
                vectors[indices] = saved.arrays["vectors"]
                log.info(f"resuming: {len(job):,} documents were adapted already")
            else:
                pending.append((indices, job, name))
        progress = Progress(sum(len(job.words) for _, job, _ in pending))
        results = run_all(_adapt_job, [job for _, job, _ in pending])
        for result, (indices, job, name) in zip(results, pending, strict=True):
            vectors[indices] = result
            checkpoints.save(name, work, {}, {"vectors": result})
            progress.update(progress.done + len(job.words), "adapting, {left} left")
        return vectors

    def to_file(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The model's part of the header, and its arrays."""
        self.require_projection()
        header = {"settings": asdict(self.settings), "seed": self.seed, "training": self.training}
        classes = self.network.classes
        arrays = {"classes": classes.of_word, "word_counts": self.word_counts}
        if self.document_counts is not None:
            arrays["document_counts"] = self.document_counts
        if self.projection:
            arrays |= {f"projection.{name}": x for name, x in self.projection._asdict().items()}
        return header | {"paths": classes.paths}, self.params | arrays

    @classmethod
    def load(cls, path: str) -> Self:
        """Read a model file, without the estimator and so without waiting for scikit-learn."""
        return load_model(path, KIND, cls)

    @classmethod
    def from_file(cls, saved: Saved, encoder: Encoder) -> Self:
        """The inverse of `to_file`, with every array checked."""
        settings = saved.settings(Settings)
        settings = revised(settings, asdict(settings))
        paths = saved.header["paths"]
        of_word = saved.array("classes", len(encoder.words), dtype=np.int64)
        classes = WordClasses.from_paths([paths[index] for index in of_word.tolist()])
        if not np.array_equal(classes.of_word, of_word):
            raise ValueError("the classes do not match their paths")
        network = LanguageModel(settings.cell, settings.hidden_size, classes)
        params = {name: saved.array(name, *shape) for name, shape in network.shapes.items()}
        seed = int(saved.header["seed"])
        counts = saved.array("word_counts", len(of_word), dtype=np.int64)
        projection = None
        if REDUCED in settings.parts or "projection.mean" in saved.arrays:
            C, n = network.shapes["K"]
            projection = Projection(
                saved.array("projection.mean", C, n),
                saved.array("projection.class_axes", C, min(C, CLASS_AXES)),
                saved.array("projection.unit_axes", n, min(n, UNIT_AXES)),
            )
        model = cls(settings, seed, encoder, network, params, saved.training(), counts, projection)
        model.choices = {name: saved.header["arguments"].get(name) for name in VECTOR_SETTINGS}
        if settings.word_step == "vocabulary":
            model.document_counts = saved.array("document_counts", len(of_word), dtype=np.int64)
        return model


def _adapt_job(model: ParentModel, documents: Ragged) -> np.ndarray:
    how, rows = model.recipe, model.network.classes.row
    vectors = np.empty((len(documents), model.width), np.float32)
    # The products are too small to share among threads; cores are better spent on --jobs.
    with threadpool_limits(1), np.errstate(all="ignore"):
        for group, own in model.adapted(documents):
            vectors[group] = vectorize(own, model.params, how, rows)
    if not np.isfinite(vectors).all():
        raise InputError(f"adaptation diverged: set `adapt_rate` well below {how.rate:g}")
    return vectors
