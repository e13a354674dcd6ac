"""How well a topic's words go together in a reference corpus. K words, B documents."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..common.errors import require
from ..text.ragged import Ragged


def presence(counts: sparse.csr_array) -> sparse.csc_array:
    """(B, K) 1 where a document holds a word, stored so that a word's column is quick to take."""
    return sparse.csc_array(counts[np.diff(counts.indptr) > 0] > 0, dtype=np.float32)


def npmi(holds: sparse.csc_array, words: Sequence[int] | np.ndarray) -> float:
    """The normalized pointwise mutual information of `words` over whole documents; 0 for one word.

    It is a mean over pairs: -1 for a pair never seen together, 0 for chance, and 1 at most.
    """
    columns = holds[:, words]
    shares = (columns.T @ columns).toarray().astype(np.float64) / holds.shape[0]
    a, b = np.triu_indices(len(words), 1)
    joint = shares[a, b]
    with np.errstate(divide="ignore", invalid="ignore"):
        pairs = np.log(joint / (shares[a, a] * shares[b, b])) / -np.log(joint)
    return float(np.select([joint == 0, joint == 1], [-1.0, 1.0], pairs).mean()) if len(a) else 0.0


def c_v(documents: Ragged, topics: Sequence[np.ndarray]) -> list[float]:
    """gensim's c_v of each topic, a list of word ids, in the sliding windows of `documents`.

    gensim gives NaN for a word that the documents lack, and 1 for a topic of one word. Here such
    words are left out, and a topic with fewer than two words left scores 0.
    """
    gensim = require("gensim", "c_v coherence")
    present = set(np.unique(documents.words).tolist())
    kept = [[str(word) for word in topic.tolist() if word in present] for topic in topics]
    scorable = [topic for topic in kept if len(topic) > 1]
    if not scorable:
        return [0.0] * len(topics)
    texts = [list(map(str, document.tolist())) for document in documents if len(document)]
    model = gensim.models.CoherenceModel(
        topics=scorable,
        texts=texts,
        dictionary=gensim.corpora.Dictionary(texts),
        coherence="c_v",
        topn=max(map(len, scorable)),
        processes=1,
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = iter(np.nan_to_num(model.get_coherence_per_topic()).tolist())
    return [next(scores) if len(topic) > 1 else 0.0 for topic in kept]
