"""The papers' corpora, read from the data folder."""

import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from npdocnade.common.cli.options import read_word_list
from npdocnade.common.cli.reader import CorpusReader
from npdocnade.io.reading.corpus import read_documents
from npdocnade.io.reading.documents import Document, ReadOptions

AUTHORS = ("20NSshort", "TREC6", "TMNtitle", "TMN")
EVERYDAY = ("amazon_alexa.tsv", "eurovis.csv", "gadarian.csv", "10kgnad_test.csv", "waimai_10k.csv")
CODED = {
    "StackOverflow": "stackoverflow.csv",
    "Banking77": "banking77_train.csv",
    "ANES": "anes_party.csv",
    "NLU++": "nlupp_banking.csv",
}
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
GLOVE = "vectors/glove.6B.50d.subset.txt.gz"
WORD2VEC = "vectors/word2vec.googlenews.300d.subset.bin"
FICTION = ("fiction", "mystery", "science_fiction", "adventure", "romance", "humor")
PTB_MIN_WORDS, PTB_MAX_DOCUMENTS = 200, 100


class Part(NamedTuple):
    texts: list[Any]  # strings, or token lists
    labels: list[tuple[str, ...]]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Part":
        return cls([d.text for d in documents], [d.labels for d in documents])

    def take(self, rows: Iterable[int]) -> "Part":
        chosen = list(rows)
        return Part([self.texts[row] for row in chosen], [self.labels[row] for row in chosen])


class Splits(NamedTuple):
    train: Part
    test: Part
    validation: Part | None = None  # None holds rows of `train` out
    vocabulary: list[str] | None = None


def read(path: Path, **options: Any) -> list[Document]:
    return list(read_documents(path, ReadOptions(**options)))


@cache
def authors_ids(data: Path, name: str) -> Splits:
    """The authors' own splits and vocabulary."""
    folder = data / "idocnade" / name
    vocab = read_word_list(str(folder / "vocab_docnade.vocab"))

    def part(split: str) -> Part:
        corpus = CorpusReader(str(folder / f"{split}_docnade.csv"), vocab=vocab)
        documents = list(corpus.documents())
        return Part(list(corpus.contents(documents)), [d.labels for d in documents])

    validation = None if name == "TREC6" else part("validation")  # its file is the test file
    return Splits(part("training"), part("test"), validation, vocab)


@cache
def authors_texts(data: Path, name: str) -> Splits:
    return Splits(
        *(Part.of(read(data / "idocnade" / name / f"{s}.csv")) for s in ("training", "test"))
    )


def _by_id(documents: Sequence[Document], marker: str, change: Callable[[str], str]) -> Splits:
    documents = [document._replace(text=change(document.text)) for document in documents]
    return Splits(
        *(
            Part.of([d for d in documents if (marker in d.id) == is_test])
            for is_test in (False, True)
        )
    )


def _subject_and_body(post: str) -> str:
    header, _, body = post.partition("\n\n")
    subjects = [line[8:] for line in header.splitlines() if line.startswith("Subject:")]
    return "\n".join([*subjects, body])


def _sentences(path: Path) -> Splits:
    """An archive with a file of sentences for each label."""
    with zipfile.ZipFile(path) as archive:
        names = [
            name for name in sorted(archive.namelist()) if name[-1] != "/" and "README" not in name
        ]
        documents = [
            Document("", line, (name,))
            for name in names
            for line in archive.read(name).decode(errors="replace").strip().split("\n")
        ]
    return _fifth_for_testing(documents)


def _fifth_for_testing(documents: Sequence[Document]) -> Splits:
    shuffled = [documents[i] for i in np.random.default_rng(0).permutation(len(documents))]
    return Splits(Part.of(shuffled[len(shuffled) // 5 :]), Part.of(shuffled[: len(shuffled) // 5]))


def _few_of_each(part: Part, count: int) -> Part:
    seen: Counter = Counter()
    rows = []
    for row in np.random.default_rng(0).permutation(len(part.texts)):
        seen[part.labels[row]] += 1
        rows += [row] * (seen[part.labels[row]] <= count)
    return part.take(rows)


@cache
def own_splits(data: Path, name: str) -> Splits:
    """A corpus that the authors did not publish in their form, as raw text."""
    if name in ("Subjectivity", "Polarity"):
        return _sentences(
            data
            / "nltk"
            / ("subjectivity.zip" if name == "Subjectivity" else "sentence_polarity.zip")
        )
    if name == "Reuters8":
        return Splits(
            *(Part.of(read(data / f"r8/r8-{s}-all-terms.txt")) for s in ("train", "test"))
        )
    if name in ("R21578", "R21578title"):
        change = str if name == "R21578" else lambda story: story.strip().partition("\n")[0]
        return _by_id(read(data / "nltk/reuters.zip"), "test/", change)
    if name in CODED:
        rows = read(data / "coded" / CODED[name], label_column="themes", label_separator="|")
        return _fifth_for_testing([row for row in rows if len(row.labels) == 1])
    if name.endswith("single"):
        parts = own_splits(data, name.removesuffix("single"))[:2]
        return Splits(
            *(p.take(i for i, own in enumerate(p.labels) if len(own) == 1) for p in parts)
        )
    if name == "20NS":
        return _by_id(read(data / "20news-bydate.tar.gz"), "bydate-test", _subject_and_body)
    if name == "20NSsmall":
        whole = own_splits(data, "20NS")
        return Splits(_few_of_each(whole.train, 20), _few_of_each(whole.test, 10))
    # A user's own copy, such as AGnews or RCV1V2: label,text with | between several labels.
    files = (data / name / f"{split}.csv" for split in ("training", "test"))
    return Splits(*(Part.of(read(path, label_separator="|")) for path in files))


def labelled(data: Path, name: str) -> Splits:
    """Any of the labelled corpora, as raw text."""
    return (authors_texts if name in AUTHORS else own_splits)(data, name)


def sample(part: Part, count: int, seed: int = 0) -> Part:
    return part.take(np.sort(np.random.default_rng(seed).permutation(len(part.texts))[:count]))


@cache
def everyday(data: Path, name: str) -> Part:
    """Reviews, abstracts, survey answers or news, as their owners saved them."""
    options = {"quote_char": "'"} if name == "10kgnad_test.csv" else {}
    return Part.of(read(data / "everyday" / name, **options))


def genre_corpus(data: Path, name: str) -> tuple[list[str], np.ndarray]:
    """The texts and genres of Brown, BNC (Baby) or PTB, as the adaptation paper selects them."""
    documents = read(data / {"Brown": "nltk/brown.zip", "BNC": "bnc-baby", "PTB": "ptb"}[name])
    documents = [document for document in documents if document.labels]
    if name == "PTB":
        long = [
            d for d in documents if len(d.text.split()) >= PTB_MIN_WORDS and d.labels[0] != "errata"
        ]
        texts, labels = _few_of_each(Part.of(long), PTB_MAX_DOCUMENTS)
    else:
        texts, labels = Part.of(documents)
    return texts, np.array(["fiction" if label in FICTION else label for label, *_ in labels])
