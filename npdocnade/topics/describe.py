"""The words that describe each topic, and its name. T topics, K words, B documents."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from ..common.progress import Progress
from ..text.languages import stems
from .clusters import SMALLEST_TOPIC
from .coherence import npmi, presence
from .corpus import Corpus, group_sums
from .names import choose_name
from .phrases import LEAST_SHARE, PhraseFinder
from .topics import STORED_WORDS

HEADLINE_WORDS = 10  # these give a topic its coverage and coherence
CHECKED_WORDS = 40  # are searched for passages; enough to leave ten after a signature or two
PASSAGE_WORDS = 5  # fewer that go together are a name or a phrase, such as "osama bin laden"
PASSAGE_DOCUMENTS = 8  # in fewer, words go together by chance
PASSAGE_SHARE = 1 / 3  # of a topic's documents; a commoner passage does describe the topic
PASSAGE_OVERLAP = 0.6  # the documents with both of two words, over those with the commoner one


def describe(
    corpus: Corpus, member_of: np.ndarray, n_topics: int, kept: Mapping[int, str] | None = None
) -> dict[str, Any]:
    """The fields of `Topics` that follow from each document's topic, `member_of` (B,), or -1.

    Repeats of a document count once, except in sizes and coverage. The topics in `kept` keep
    those names.
    """
    language = corpus.encoder.tokenizer.language
    rows = corpus.distinct[corpus.encoded.known[corpus.distinct] > 0]
    counts, topic_of = corpus.counts[rows], member_of[rows]
    # The forms of a word are judged together, so "rate" and "rates" count as one word.
    stem_of = np.unique(stems(corpus.encoder.words, language), return_inverse=True)[1]
    # With 64-bit entries or indices here, the product would widen its copy of the whole corpus.
    places = (np.arange(len(stem_of), dtype=np.int32), stem_of.astype(np.int32))
    to_stems = sparse.csr_array((np.ones(len(stem_of), np.float32), places))
    # The last row is for the documents that are in no topic.
    inside_stem = group_sums(counts @ to_stems > 0, topic_of % (n_topics + 1), n_topics + 1)
    holds, frequencies = presence(counts), inside_stem.sum(axis=0)
    inside = group_sums(holds, topic_of, n_topics)
    sizes = np.bincount(member_of + 1, minlength=n_topics + 1)[1:]

    ranked = np.full((n_topics, min(STORED_WORDS, counts.shape[1])), -1)
    names, coverage, coherence = dict(kept or {}), np.zeros(n_topics), np.zeros(n_topics)
    finder, progress = PhraseFinder(corpus, stem_of), Progress(n_topics)
    for topic in range(n_topics):
        held, members = inside_stem[topic], rows[topic_of == topic]
        size, times = len(members), inside[topic]
        scores = word_scores(held, size, frequencies - held, len(rows) - size)[stem_of]
        words = best_words(scores, times, stem_of)[:STORED_WORDS]
        first = words[:CHECKED_WORDS]
        in_passage = passage_words(holds[:, first][topic_of == topic])
        words[: len(first)] = first[np.argsort(in_passage, kind="stable")]
        ranked[topic, : len(words)], headline = words, words[:HEADLINE_WORDS]
        holders = corpus.counts[member_of == topic][:, headline] > 0
        coverage[topic] = np.count_nonzero(holders.sum(axis=1)) / max(sizes[topic], 1)
        coherence[topic] = npmi(holds, headline)
        if topic not in names:
            fewest = max(LEAST_SHARE * size, 1 + (size >= SMALLEST_TOPIC or times.max() > 1))
            is_common = holders.sum(axis=0) >= LEAST_SHARE * sizes[topic]
            best = headline[is_common & (times[headline] >= fewest) & (scores[headline] > 0)]
            weights = dict.fromkeys(stem_of[words[scores[words] > 0]], 0.0)
            weights |= {stem_of[word]: scores[word] / held[stem_of[word]] ** 0.5 for word in best}
            phrases = finder.phrases(best, members)
            names[topic] = choose_name(phrases, weights, language, names.values())
        progress.update(topic + 1, "naming the topics, {left} left", (topic + 1) / n_topics)
    return {
        "names": tuple(names[topic] for topic in range(n_topics)),
        "word_counts": group_sums(counts, topic_of, n_topics),
        "ranked": ranked,
        "sizes": sizes,
        "coverage": coverage,
        "coherence": coherence,
    }


def word_scores(
    inside: np.ndarray, n_inside: int, outside: np.ndarray, n_outside: int
) -> np.ndarray:
    """(K,) p log(p / q), where a share p of a topic's documents hold a word, and q of the others.

    `inside` and `outside` (K,) count those documents. Half a document is moved from the first to
    the second, so that a word of one document does not stand out.
    """
    p = np.maximum(inside - 0.5, 0.01) / max(n_inside, 1)
    return p * np.log(p / ((outside + 0.5) / (n_outside + 1))) if n_outside else p


def best_words(scores: np.ndarray, inside: np.ndarray, stem_of: np.ndarray) -> np.ndarray:
    """A topic's words, best first, in their commonest forms. `inside` (K,) counts documents.

    A word of one document says little of the topic, and is often a typing slip, so it goes last.
    """
    words = np.flatnonzero(inside)
    words = words[np.lexsort((-inside[words], -scores[words], inside[words] < 2))]
    return words[np.sort(np.unique(stem_of[words], return_index=True)[1])]


def passage_words(holds: sparse.csc_array) -> np.ndarray:
    """(n,) the words of a passage that a minority of a topic's documents repeat.

    A signature's words occur in no other topic, so they rank high, yet say nothing of this one.
    `holds` (the topic's documents, n) is 1 where a document holds a word.
    """
    both = (holds.T @ holds).toarray()
    alone = both.diagonal()
    eligible = (alone >= PASSAGE_DOCUMENTS) & (alone < PASSAGE_SHARE * holds.shape[0])
    together = both >= PASSAGE_OVERLAP * np.maximum.outer(alone, alone)
    return eligible & (together[:, eligible].sum(axis=1) >= PASSAGE_WORDS)
