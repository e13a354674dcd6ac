"""Choose the words that a model knows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError

MAX_VOCABULARY = 2_000_000
SMALL_CORPUS_DOCUMENTS, SMALL_CORPUS_TOKENS = 100, 10_000


@dataclass(frozen=True)
class Limits:
    """For the document frequencies an int counts documents, and a float is a share of them."""

    max_features: int = MAX_VOCABULARY
    min_df: float = 1
    max_df: float = 1.0
    min_count: int = 1
    # Those of the two lower limits that are only defaults. They would empty a small corpus.
    waivable: tuple[str, ...] = ()


def choose_words(
    words: Sequence[str], counts: np.ndarray, df: np.ndarray, n_documents: int, limits: Limits
) -> list[str]:
    """The `words` within the limits, given their `counts` and document frequencies `df`.

    They come widest spread first. Ties go by the word, so the documents' order plays no part.
    """
    lowest, highest = (
        limit * n_documents if isinstance(limit, float) else limit
        for limit in (limits.min_df, limits.max_df)
    )
    if "min_df" in limits.waivable and n_documents < SMALL_CORPUS_DOCUMENTS:
        lowest = 1
    waived = "min_count" in limits.waivable and counts.sum() < SMALL_CORPUS_TOKENS
    min_count = 1 if waived else limits.min_count
    allowed = np.flatnonzero((df >= lowest) & (df <= highest) & (counts >= min_count))
    if len(allowed) < 2:
        raise InputError(
            f"a model needs at least 2 different words, and {len(allowed)} of the corpus's "
            f"{len(words)} are within the limits: check --text-column, --stop-words, --min-df, "
            "--max-df and --min-count"
        )
    ranked = sorted((-int(df[i]), -int(counts[i]), words[i]) for i in allowed.tolist())
    return [word for _, _, word in ranked[: limits.max_features]]


def check_words(words: Sequence[str]) -> None:
    """Refuse a fixed vocabulary that a model cannot use."""
    if not 2 <= len(words) <= MAX_VOCABULARY:
        raise InputError(f"--vocab has {len(words):,} words; it needs 2 to {MAX_VOCABULARY:,}")
    first_line: dict[str, int] = {}
    for line, word in enumerate(words, 1):
        if first_line.setdefault(word, line) != line:
            raise InputError(f"--vocab has {word!r} on line {first_line[word]} and on line {line}")
