"""Other ways to make document vectors, on the same tokens as the model.

Each takes the training and the test documents, and returns their vectors.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .core.errors import InputError, require
from .core.measures.doc2vec import train_doc2vec
from .core.ragged import Ragged

LDA_UPDATES = 50  # a small corpus needs many passes before LDA settles


class Setup(NamedTuple):
    n_words: int
    width: int  # that of the model's vectors
    n_topics: int
    word_vectors: np.ndarray | None
    seed: int


def tfidf(train: Ragged, test: Ragged, setup: Setup) -> tuple[Any, Any]:
    from sklearn.feature_extraction.text import TfidfTransformer

    weighting = TfidfTransformer(sublinear_tf=True)
    known = weighting.fit_transform(train.counts(setup.n_words))
    return known, weighting.transform(test.counts(setup.n_words))


def lsa(train: Ragged, test: Ragged, setup: Setup) -> tuple[Any, Any]:
    from sklearn.decomposition import TruncatedSVD

    known, new = tfidf(train, test, setup)
    svd = TruncatedSVD(min(setup.width, *known.shape), random_state=setup.seed)
    return svd.fit_transform(known), svd.transform(new)


def wordsum(train: Ragged, test: Ragged, setup: Setup) -> tuple[Any, Any]:
    if setup.word_vectors is None:
        raise InputError("the wordsum baseline needs word vectors: pass --embeddings")
    known, new = (part.counts(setup.n_words) @ setup.word_vectors for part in (train, test))
    return known, new


def doc2vec(train: Ragged, test: Ragged, setup: Setup) -> tuple[Any, Any]:
    # PV-DBOW: PV-DM reads windows of neighbouring words, which a bag of words does not have.
    model = train_doc2vec(
        train, vector_size=setup.width, dm=0, epochs=20, min_count=1, seed=setup.seed
    )
    new = np.array([model.infer_vector(list(map(str, words.tolist()))) for words in test])
    mean = model.dv.vectors.mean(axis=0)  # centred, as the model's own vectors are
    return model.dv.vectors - mean, new - mean


def lda(train: Ragged, test: Ragged, setup: Setup) -> tuple[Any, Any]:
    gensim = require("gensim", "the lda baseline")
    known, new = (
        list(gensim.matutils.Sparse2Corpus(part.counts(setup.n_words), documents_columns=False))
        for part in (train, test)
    )
    model = gensim.models.LdaModel(
        known,
        setup.n_topics,
        {word: str(word) for word in range(setup.n_words)},
        passes=max(5, LDA_UPDATES * 2000 // max(len(known), 2000)),
        eval_every=None,
        random_state=setup.seed,
    )
    gammas = [model.inference(part)[0] for part in (known, new)]
    return gammas[0] / gammas[0].sum(1, keepdims=True), gammas[1] / gammas[1].sum(1, keepdims=True)


BASELINES: dict[str, Callable[[Ragged, Ragged, Setup], tuple[Any, Any]]] = {
    function.__name__: function for function in (tfidf, lsa, wordsum, doc2vec, lda)
}
