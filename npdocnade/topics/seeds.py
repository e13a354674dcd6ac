"""Place a new topic from a few seed words. B documents, K words, H entries in a point."""

import warnings
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from ..core.errors import InputError
from ..core.nn.layers import unit_rows
from ..core.text.encoder import Encoder
from ..core.text.languages import stems
from .corpus import Corpus

CORE_DOCUMENTS = 15  # few enough for a small theme to have that many
CANDIDATES = 5000  # of the documents that hold a seed, the most that are placed


def seed_words(name: str, seeds: str | Iterable[str], encoder: Encoder) -> np.ndarray:
    """The ids of the `seeds` of the topic `name`, in every form that the model knows."""
    given = seeds.replace(",", " ").split() if isinstance(seeds, str) else seeds
    if not isinstance(given, Iterable):
        raise InputError(f"the seed words of {name!r} must be a text or a list of words")
    language, ids, unknown = encoder.tokenizer.language, [], []
    forms = np.array(stems(encoder.words, language))
    for seed in map(str, given):
        found = np.flatnonzero(np.isin(forms, stems(encoder.tokenizer(seed), language)))
        ids += found.tolist()
        unknown += [seed] * (not len(found))
    if not ids:
        which = f" ({', '.join(unknown)})" if unknown else ""
        raise InputError(f"the model knows no seed word of {name!r}{which}: give commoner words")
    if unknown:
        warnings.warn(
            f"the model does not know these seed words of {name!r}: {', '.join(unknown)}",
            stacklevel=2,
        )
    return np.unique(ids)


def seed_leaf(corpus: Corpus, words: np.ndarray, name: str) -> np.ndarray:
    """(H,) the centre of the documents that best hold the seed `words` and match their vector."""
    counts = corpus.counts[corpus.distinct]
    held = counts[:, words].toarray()
    rarity = np.log((len(held) + 1) / (np.count_nonzero(held, axis=0) + 0.5))
    evidence = np.log1p(held) @ rarity / np.sqrt(counts.sum(axis=1))
    holders = np.argsort(-evidence, kind="stable")[: min(np.count_nonzero(evidence), CANDIDATES)]
    if not len(holders):
        raise InputError(f"no document of this corpus holds a seed word of {name!r}")
    points, evidence = corpus.points(corpus.distinct[holders]), evidence[holders]
    query = (np.ones(len(words), np.float32), words, [0, len(words)])
    seed_point = corpus.place(sparse.csr_array(query, shape=(1, counts.shape[1])))[0]
    merits = evidence / evidence.max() + points @ seed_point
    return unit_rows(points[np.argsort(-merits, kind="stable")[:CORE_DOCUMENTS]].sum(axis=0))
