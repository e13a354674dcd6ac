"""`DocNADE`, the scikit-learn estimator. It converts what a user gives, and asks the model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from .arguments import RULES, TopicArguments, from_preset
from .common.arguments import documented
from .common.errors import InputError
from .common.estimator import TextEstimator, fixed_encoder
from .common.page.collection import numbered_documents
from .common.rules import as_tuple, check
from .common.training.runs import despite_interrupt
from .comparison.compare import compared_rows
from .comparison.members import Groups, Members, answered_of
from .model import KIND, TopicModel
from .network import words
from .network.perplexity import perplexity, warn_if_sorted
from .reference.plain import Reference
from .report.changes import Paths, topic_edits
from .report.report import write_report
from .report.request import Request
from .settings import DEFAULT_LIMITS, ENCODER_LIMITS, Settings
from .text.encoder import Encoded, Encoder, require_words
from .text.sentence_encoder import SentenceEncoder
from .text.texts import as_texts
from .topics import export
from .topics.assign import Assignment
from .topics.drift import Drift
from .topics.edit import Edits
from .training.candidates import continue_training, train_network
from .training.embeddings import word_vectors
from .training.handover import reference_of, set_weights
from .training.inputs import COLUMN_ATTRIBUTES, Counts, encode, texts_or_counts
from .training.previous import first_rows, previous_topics
from .training.split import as_labels, split


@documented
class DocNADE(TextEstimator[TopicModel], TopicArguments):
    """Topics and document vectors from DocNADE or one of its seven extensions.

    `X` is always an iterable of strings or of token lists, a (documents, words) matrix of counts,
    or a gensim bag-of-words corpus. An argument that is None takes its value from `preset`.
    """

    _kind = KIND
    _model_class = TopicModel

    def fit(self, X: Any, y: Any = None, *, X_val: Any = None, y_val: Any = None) -> Self:
        """Train the network and find the topics. Without `X_val`, part of `X` is held out.

        Labels (`y`, `y_val`: one or several per document) are read only to select by precision.
        After Ctrl-C the estimator holds the best model so far, and the interrupt goes on.
        """
        candidates = from_preset(self.get_params(False))
        settings, seed, execution = candidates[0], self._seed(), self._execution()
        with self._messages():
            sentence_encoder = SentenceEncoder.open(self.encoder) if self.encoder else None

            # Texts become tokens, and tokens become word ids.
            source = texts_or_counts(self, X, self.vocabulary, fitting=True)
            if sentence_encoder and isinstance(source, Counts):
                raise InputError("`encoder` reads the documents, so it needs texts and not counts")
            old, previous = self._topics_source(), None
            source = list(source) if old and isinstance(source, Iterator) else source
            encoder, encoded = self._learn_vocabulary(source, settings)
            if old:
                can_grow = self.vocabulary is None
                previous, encoder, encoded = previous_topics(
                    old, source, encoder, encoded, can_grow
                )

            # The network learns to predict each document's words.
            held_out = None
            if X_val is not None:
                held = texts_or_counts(self, X_val, encoder.words, fitting=True)
                held_out = encode(held, encoder).documents
            data = split(encoded.documents, held_out, y, y_val, settings, seed)
            prior = (
                None if self.embeddings is None else word_vectors(self.embeddings, encoder.words)
            )
            n_units = settings.hidden_layer_sizes[0]
            start = first_rows(self.init_from, encoder, n_units) if self.init_from else None
            model = train_network(encoder, data, candidates, seed, prior, start, execution)

            # The documents are clustered into topics, by what the network has learned.
            n_topics, model.sentence_encoder = _topic_count(self.n_topics), sentence_encoder
            despite_interrupt(
                lambda: model.find_topics(encoded, n_topics, seed, previous), model.training
            )
        for name in COLUMN_ATTRIBUTES:
            self.__dict__.pop(name, None)
        self.__dict__.update(source.attributes if isinstance(source, Counts) else {})
        self.model_ = model
        if model.training["interrupted"]:
            raise KeyboardInterrupt
        return self

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Train one more epoch on the new documents `X`; an unfitted model is fitted on them.

        The vocabulary and the topics stay as they are. `retopic` finds new topics.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, y)
        check(self.get_params(False), RULES)
        for name in ("learning_rate", "batch_size", "dropout", "weight_decay"):
            if (value := getattr(self, name)) is not None:
                self.model_.settings = replace(self.model_.settings, **{name: value})
        continue_training(self.model_, self._encoded(X).documents)
        return self

    def reference(self) -> Reference:
        """This model in the plain code of `reference/`, with your own copy of its weights."""
        return reference_of(self._fitted)

    def set_weights(self, params: Mapping[str, Any], X: Any = None) -> Self:
        """Take weights like `reference().params`, and renew the mean vector and the topics.

        They are renewed from `X`, or else from the documents that the topics were found in. A
        loaded model lacks those, so without `X` it keeps its topics, and warns.
        """
        model, corpus = self._fitted, None if X is None else self._encoded(X)
        inherited = self.topics_from is not None
        with self._messages():
            set_weights(model, params, corpus, _topic_count(self.n_topics), inherited)
        return self

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> np.ndarray:
        """`fit`, then `transform`. `X` may be a generator."""
        X = list(X) if isinstance(X, Iterator) else X
        return self.fit(X, y, **fit_params).transform(X)

    def transform(self, X: Any) -> np.ndarray:
        """(documents, hidden units) float32 vectors; zeros for a document with no known word."""
        model, source = self._fitted, self._source(X)
        if isinstance(source, Counts):
            return model.vectors_of_counts(source.matrix)
        return model.vectors(encode(source, model.encoder).documents)

    def topics(self, n_words: int = 10) -> list[dict[str, Any]]:
        """One dict per topic: `topic`, `words`, `size`, `coherence`, `name` and `coverage`.

        `topic` is its number. `size` counts the documents nearest to it in the corpus that it was
        found in, and `coverage` is the share of those that hold one of its first ten words.
        """
        return self._fitted.topics.listing(self._fitted.encoder.words, n_words)

    def assign(self, X: Any) -> list[dict[str, Any]]:
        """Per document: `topic`, `name`, `weight`, `fit`, `other`, `known_words`, `no_answer`.

        `topic` is the nearest topic's number, or None with no known word. `fit` is 1 for a
        document that fits as well as a typical one. A poor fit sets `other`, and the name is Other.
        A text that is blank or says nothing sets `no_answer` too, and the name is No answer.
        """
        encoded, assignment = self._assigned(X)
        columns = assignment.columns(self._fitted.topics) | {"known_words": encoded.known.tolist()}
        columns["no_answer"] = encoded.no_answer.tolist()
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def predict(self, X: Any) -> np.ndarray:
        """(documents,) the number of each document's nearest topic; -1 with no known word."""
        rows = self._fitted.assign(self._encoded(X)).row
        return np.append(self._fitted.topics.numbers, -1)[rows]

    def topic_shares(self, X: Any) -> np.ndarray:
        """(documents, topics) the share of each document's words that each topic explains.

        The columns follow `topics()`. A row sums to 1, less the share of any dropped topics, or is
        zero if no word is known.
        """
        return self._fitted.shares(self._encoded(X).documents)

    def document_topics(self, X: Any) -> np.ndarray:
        """(documents, topics) how near each document is to each topic, as weights.

        The columns follow `topics()`. A row sums to 1, or is zero if no word is known.
        """
        return self._fitted.assign(self._encoded(X)).weights

    def retopic(self, X: Any, n_topics: int | str | None = None) -> Self:
        """Find `n_topics` new topics in `X`. The network stays as it is, and edits are lost."""
        model, n_topics = self._fitted, self.n_topics if n_topics is None else n_topics
        check({"n_topics": n_topics}, RULES)
        with self._messages():
            model.find_topics(self._encoded(X), _topic_count(n_topics), self._seed())
        self.n_topics = n_topics
        return self

    def edit_topics(
        self,
        X: Any,
        *,
        rename: Mapping[int, str] | None = None,
        merge: Sequence[Sequence[int]] | None = None,
        drop: Sequence[int] | None = None,
        add: Mapping[str, str | Iterable[str]] | None = None,
        changes: Paths = (),
    ) -> Self:
        """Change the topics. Unless they are only renamed, they are described again from `X`.

        `rename` maps a topic's number to its name. Each group in `merge` becomes one topic with
        the first number. The documents of the topics in `drop` become Other. `add` maps a new
        topic's name to its seed words. All other topics keep their numbers and names.
        `changes` are files that were saved in the page of a report on `X`.
        """
        given: dict[str, Any] = {"rename": rename, "merge": merge, "drop": drop, "add": add}
        if changes:
            X = list(as_texts(X))
            texts = (document.text for document in numbered_documents(X))
            given = topic_edits(changes, texts, self._fitted.topics, **given)
        edits = Edits(**{name: value for name, value in given.items() if value is not None})
        edits.check(self._fitted.topics)
        with self._messages():
            self._fitted.edit_topics(self._encoded(X), edits)
        return self

    def compare(
        self,
        X: Any,
        by: Iterable[Any],
        *,
        kind: str | None = None,
        period: str | None = None,
        date_order: str | None = None,
        decimal: str | None = None,
        plot: str | Path | None = None,
        within: Iterable[Any] | None = None,
        weights: Iterable[Any] | None = None,
        others: Any = None,
        missing: Any = (),
        separator: str | None = None,
    ) -> list[dict[str, Any]]:
        """Compare the topics by one value per document, with the clearest differences first.

        For numbers, a dict has `topic`, `name`, `count`, `mean`, `low` and `high`. For categories
        and dates it has `topic`, `name`, `group`, `count`, `share`, `low` and `high`. Both end with
        `verdict` and `explained_by`. The 95% intervals take the topics as given. Other has the
        topic None, and texts that give no answer are left out.

        `within` and `weights` have one value per document: a column whose mix is held fixed, and
        survey weights. `others` is a DataFrame or a dict of columns that may explain a verdict.
        `missing` lists codes that stand for no value, and `separator` splits a cell into several.
        `kind` is "category", "number" or "date", if the values do not show it. `period` groups
        dates, `date_order` says how 03/04/21 is read, and `decimal` how 1,234 is. `plot` names a
        picture to write.
        """
        options = _keywords(DocNADE.compare, locals())
        topics, (encoded, assignment) = self._fitted.topics, self._assigned(X)
        members = Members.of_rows(assignment.counted, len(topics), answered_of(encoded))
        return compared_rows(Groups(topics.numbers, topics.names), members, by, **options)

    def report(
        self,
        texts: Any,
        path: str | Path,
        *,
        by: Mapping[str, Iterable[Any]] | None = None,
        title: str = "Topics",
        max_size: float = 10,
        kind: str | Mapping[str, str] | None = None,
        period: str | None = None,
        date_order: str | None = None,
        decimal: str | None = None,
        within: Any = None,
        weights: Iterable[float] | None = None,
        missing: Any = (),
        separator: str | None = None,
        columns: Any = None,
        read_only: bool = False,
    ) -> None:
        """Write one offline HTML page of at most `max_size` MB about `texts`.

        `by` and `columns` map names to one value per document. The topics are compared by those of
        `by`, and `columns` are only shown. `read_only` leaves out the controls that edit topics.
        The other arguments are those of `compare`.
        """
        options = _keywords(DocNADE.report, locals())
        if isinstance(texts := self._source(texts), Counts):
            raise InputError("a report shows the documents, so it needs texts and not counts")
        model, texts = self._fitted, list(as_texts(texts))
        request = Request(path, numbered_documents(texts), model.seed, **options)
        with self._messages():
            write_report(request, model, self._encoded(texts))

    def evaluate(
        self,
        texts: Any,
        labels: Any,
        test_texts: Any,
        test_labels: Any,
        *,
        fractions: float | Sequence[float] = 0.02,
        baselines: str | Sequence[str] = (),
        embeddings: Any = None,
    ) -> dict[str, Any]:
        """The paper's measures on `test_texts`: perplexity, retrieval, classification, coherence.

        Each test document retrieves these `fractions` of `texts`, and a classifier learns from
        `texts`. A document may have several labels. `baselines` are among "tfidf", "lsa",
        "doc2vec", "wordsum" and "lda", or "all". "wordsum" uses `embeddings`, or else the prior.
        """
        from .evaluation import measures

        model = self._fitted
        check({"embeddings": embeddings}, RULES)
        splits = []
        for X, y, name in ((texts, labels, "labels"), (test_texts, test_labels, "test_labels")):
            encoded = self._encoded(X)
            splits.append(measures.Split.of(as_labels(y, len(encoded.known), name), encoded))
        with self._messages():
            table = model.network.E
            if embeddings is not None:
                table = word_vectors(embeddings, model.encoder.words)[0]
            chosen = (as_tuple(fractions), as_tuple(baselines))
            return measures.evaluate(model, splits[0], splits[1], *chosen, table, self._seed())

    def perplexity(self, X: Any) -> float:
        """The paper's perplexity of `X`, with every known word scored. Lower is better."""
        return perplexity(self._losses(X))

    def score(self, X: Any, y: Any = None) -> float:
        """The log-likelihood per word, averaged over the documents. Higher is better."""
        return -float(np.nanmean(self._losses(X)))

    def score_samples(self, X: Any) -> np.ndarray:
        """(documents,) the log-likelihood per word; NaN for a document with no known word."""
        return -self._fitted.document_losses(self._encoded(X).documents).mean(axis=0)

    def word_losses(self, X: Any) -> list[list[dict[str, Any]]]:
        """For each document, one dict per known word: the `word`, and its `loss` in nats."""
        return self._fitted.losses_by_word(self._encoded(X).documents)

    @property
    def components_(self) -> np.ndarray:
        """(topics, words) one over each word's rank in `topics()`, or 0 beyond the hundredth.

        Tools that rank a topic's words by this matrix find the words that `topics()` shows.
        """
        return self._fitted.topics.word_scores

    @property
    def topic_words_(self) -> np.ndarray:
        """(topics, words) p(word | topic). The columns follow `vocabulary_`."""
        return self._fitted.topics.word_distributions

    def unit_topics(self, n_words: int = 10, matrix: str = "W") -> list[dict[str, Any]]:
        """The paper's topics: for each hidden unit (`topic`), its top `words` in W or U."""
        model = self._fitted
        by_unit = words.unit_words(model.network, model.params, n_words, matrix)
        return [
            {"topic": unit, "words": [model.encoder.words[word] for word in ids]}
            for unit, ids in enumerate(by_unit)
        ]

    def neighbors(self, word: str, count: int = 10) -> list[dict[str, Any]]:
        """The nearest words by W: `word`, `similarity`, and `prior_similarity` or None."""
        model = self._fitted
        return words.neighbors(model.network, model.params, model.encoder, word, count)

    def keyed_vectors(self) -> Any:
        """The word vectors W as gensim `KeyedVectors`."""
        return export.keyed_vectors(self._fitted.encoder.words, self.params_["W"])

    def pyldavis_arguments(self, X: Any) -> dict[str, Any]:
        """For `pyLDAvis.prepare(**arguments)`, whose circle N is the Nth entry of `topics()`."""
        model, encoded = self._fitted, self._encoded(X)
        documents, weights = require_words(encoded.documents), model.assign(encoded).weights
        return export.pyldavis_arguments(model.topics, model.encoder.words, documents, weights)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _learn_vocabulary(self, source: Any, settings: Settings) -> tuple[Encoder, Encoded]:
        if not isinstance(source, Counts):
            limits = ENCODER_LIMITS if settings.direct_prior else DEFAULT_LIMITS
            encoder, encoded = self._learn_words(source, False, limits)
            warn_if_sorted(encoded.documents, settings.order)
            return encoder, encoded
        if settings.order == "text":
            raise InputError("a count matrix has no word order: pass texts, or drop order='text'")
        encoder = fixed_encoder(source.words, self._tokenizer([], sentences=False))
        encoded = encode(source, encoder)
        require_words(encoded.documents)
        return encoder, encoded

    def _topics_source(self) -> TopicModel | None:
        old = self.topics_from
        if isinstance(old, str | PathLike):
            old = self.load(Path(old), self.tokenizer if callable(self.tokenizer) else None)
        return old.model_ if old else None

    def _source(self, X: Any) -> Any:
        return texts_or_counts(self, X, self._fitted.encoder.words)

    def _encoded(self, X: Any) -> Encoded:
        return encode(self._source(X), self._fitted.encoder)

    def _assigned(self, X: Any) -> tuple[Encoded, Assignment]:
        """With a warning if far more of `X` is Other than is usual."""
        model, source = self._fitted, self._source(X)
        if not isinstance(source, Counts):
            source = list(as_texts(source))
        encoded = encode(source, model.encoder)
        with Drift(model) as drift:
            return encoded, drift.assign(encoded, () if isinstance(source, Counts) else source)

    def _losses(self, X: Any) -> np.ndarray:
        return self._fitted.document_losses(require_words(self._encoded(X).documents))

    def _stored_arguments(self) -> dict[str, Any]:
        """An object is stored by its kind alone: the model already holds what it took from it."""
        arguments = super()._stored_arguments()
        for name in ("embeddings", "init_from", "topics_from"):
            if not isinstance(arguments[name], str | PathLike | None):
                arguments[name] = f"<{type(arguments[name]).__name__}>"
        return arguments


def _keywords(method: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    """The keyword-only `arguments` of a call to `method`, to be passed on as they are."""
    return {name: arguments[name] for name in method.__kwdefaults__}


def _topic_count(n_topics: int | str) -> int | None:
    """`n_topics` as the model takes it: None for auto."""
    return None if n_topics == "auto" else int(n_topics)
