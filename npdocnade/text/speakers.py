"""Find the speakers' labels in transcripts and chat logs, and tell them from "Billing: ..."."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import Self

from .likeness import Likeness
from .sentences import ordinary_words

MIN_DOCUMENTS = 4
MIN_LABELLED_SHARE = 0.2  # of the documents; in a transcript, labels are the rule
FIELD_SHARE = 0.8  # a label in this share of the documents, such as "Agent:", tells none apart
MAX_TITLE_CHARACTERS = 100
MIN_SPEAKING_SHARE = 0.3  # of the labelled turns are speakers', if the corpus is a transcript

_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm]\b|Z)?"
_STAMP = rf"(?:\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}},?[ T])?{_CLOCK}"
_BRACKETED = rf"[\[(]{_STAMP}[\])]"
_CAPITALIZED = r"(?![a-zß-ÿа-я])[^\W\d_][\w'’-]{0,24}+"
_NAME = (
    rf"(?:(?:Dr|Mr|Mrs|Ms|Prof|DR|MR|MRS|MS)\. )?{_CAPITALIZED}"
    rf"(?:(?: (?:van|von|de|der|da|di|[A-Z]\.))* {_CAPITALIZED}){{0,2}}(?: \d\d?(?!:?\d))?"
)
_HANDLE = r"[^\W\d_][\w.-]{0,24}+"
_ROLE = r"(?: \([^\W\d][\w ]{0,24}\))?"
_COLON = r"\**[ ]?[:：]\**(?:[ \t]+|$|(?<=：))"
# The forms of a label, each with one group for the name. The first five have a time, or are IRC's.
# The last two count only in a dialogue, since many a review starts like "Superb - ...".
_FORMS = (
    rf"(?:{_BRACKETED}|^{_STAMP})[ \t–-]*+\**({_NAME}|{_HANDLE}){_ROLE}{_COLON}",
    rf"^(?:\[?{_STAMP}\]? )?<[@+]?({_HANDLE})> ",
    rf"^\**({_NAME}|{_HANDLE}){_ROLE}\** ?{_BRACKETED}:?[ \t]*",
    rf"^({_NAME}),?[ \t]+{_STAMP}[ \t]*$",
    rf"(?<=[.?!] )({_NAME}) ?{_BRACKETED}:[ \t]*",
    rf"(?:^(?:>> ?|- )?|(?<=[.?!] ))\**({_NAME}){_ROLE}{_COLON}",
    rf"^({_HANDLE}){_COLON}",
    rf"^\[({_NAME})\]:?[ \t]+",
    rf"^({_NAME}) [-–—] ",
)
_TIMED_FORMS, _SURE_FORMS = 5, 7
_LABEL = re.compile("|".join(_FORMS), re.M)
_START = re.compile(r"(?:\n|[.?!] |\[(?=\d)|\((?=\d))(?=[^\n:：>\]–—-]{0,70}+[:：>\]–—-])")


class _Turns:
    """What follows each label in a corpus."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts: list[str] = []
        self.rows: defaultdict[str, list[int]] = defaultdict(list)  # of `texts`, by label
        # For each label, the documents that have it: at all, in a dialogue, and as their only one.
        self.documents, self.in_dialogue, self.alone = (Counter[str]() for _ in range(3))
        self.timed: set[str] = set()
        self.n_opening = 0  # documents that start with a label
        for text in texts:
            labels = _labels(text)
            names = set(map(_name, labels))
            self.documents.update(names)
            self.in_dialogue.update(names if _is_dialogue(labels) else ())
            self.alone.update(names if len(names) == 1 else ())
            self.timed.update(_name(label) for label in labels if _is_timed(label))
            self.n_opening += _opens(labels)
            for label, after in zip_longest(labels, labels[1:]):
                self.rows[_name(label)].append(len(self.texts))
                self.texts.append(text[label.end() : after.start() if after else None][:300])

    def count(self, names: Iterable[str]) -> int:
        return sum(len(self.rows[name]) for name in names)

    def is_setting(self, name: str) -> bool:
        """Whether the label has a few short values, as "Priority: High" has."""
        values = {self.texts[row].strip().partition("\n")[0] for row in self.rows[name]}
        return 4 * len(values) < len(self.rows[name]) and all(x.count(" ") < 2 for x in values)


@dataclass(frozen=True)
class Speakers:
    """The labels to take out of texts."""

    labels: frozenset[str] = frozenset()  # of speakers, and of fields that every document has
    in_dialogues: bool = False  # whether the corpus is a transcript, so that new labels go too
    subjects: frozenset[str] = frozenset()  # the labels that are content even so
    names: frozenset[str] = frozenset()  # the words of `labels` that are not ordinary words

    @classmethod
    def learn(cls, texts: Sequence[str], split: Callable[[str], list[str]]) -> Self:
        """A label is a speaker's if it takes turns, or if it says nothing about what follows."""
        turns = _Turns(texts)
        documents = turns.documents
        common = {name for name, count in documents.items() if count >= MIN_DOCUMENTS}
        talking = {name for name in documents if 2 * turns.in_dialogue[name] > documents[name]}
        if turns.n_opening < max(MIN_DOCUMENTS, MIN_LABELLED_SHARE * len(texts)):
            return cls(frozenset(talking & common))

        usual = {name for name in common if documents[name] >= FIELD_SHARE * len(texts)}
        settings = {name for name in usual - talking if turns.is_setting(name)}
        likeness = Likeness(turns.texts, split)
        ordinary = ordinary_words(turns.texts)
        names = {x for x in documents.keys() - usual if not ordinary.issuperset(x.lower().split())}
        themed = {name for name in common if likeness.share_a_theme(turns.rows[name])}
        speakers = talking | (names & common) - themed
        # A label of a few documents cannot be judged alone, so all such are judged together.
        rare = {name for name in names if documents[name] < 3 * MIN_DOCUMENTS}
        if likeness.share_a_theme(*(turns.rows[name] for name in rare)):
            speakers -= rare - talking
        elif turns.n_opening >= FIELD_SHARE * len(texts):
            speakers |= {x for x in rare if " " in x or x in turns.timed or documents[x] > 1}
        n_spoken, n_turns = turns.count(speakers - usual), turns.count(documents.keys() - usual)
        if not (talking & usual or n_spoken >= max(MIN_SPEAKING_SHARE * n_turns, MIN_DOCUMENTS)):
            return cls(frozenset(talking & common | usual - settings))

        subjects = settings | {
            name
            for name in common - speakers - usual
            if 2 * turns.alone[name] > documents[name] and not (name in names and " " in name)
        }
        labels = (common | speakers) - subjects
        words = {word for label in labels for word in split(label) if word.lower() not in ordinary}
        return cls(frozenset(labels), True, frozenset(subjects), frozenset(words))

    def removed_from(self, text: str, found: list[str]) -> str:
        """`text` without its speakers' labels, which are added to `found`."""
        if not (self.labels or self.in_dialogues):
            return text
        labels = _labels(text)
        is_spoken = self.in_dialogues and (_opens(labels) or _is_dialogue(labels))
        parts, done = [], 0
        for label in labels:
            name, starts_line = _name(label), text[label.start() - 1 : label.start()] in "\n"
            is_plain = starts_line or _is_timed(label) or name.isupper()
            if name in self.labels or (is_spoken and is_plain and name not in self.subjects):
                parts += [text[done : label.start()], "" if starts_line else "\n"]
                done = label.end()
                found.append(name)
        return "".join(parts) + text[done:]


def _labels(text: str) -> list[re.Match[str]]:
    if not any(sign in text for sign in (":", "：", "> ", "] ", " - ", " – ", " — ")):
        return []
    labels: list[re.Match[str]] = []
    # The forms are slow to fail, so they are tried only where a label can start.
    for start in _START.finditer("\n" + text):
        place = start.end() - 1 - (start[0] in "[(")
        if (not labels or place >= labels[-1].end()) and (label := _LABEL.match(text, place)):
            labels.append(label)
    sure = [label for label in labels if (label.lastindex or 0) <= _SURE_FORMS]
    return labels if len(sure) < len(labels) and _is_dialogue(labels) else sure


def _name(label: re.Match[str]) -> str:
    """Without any number: "Speaker 1" and "Speaker 2" are one label."""
    return label[label.lastindex or 0].rstrip(" 0123456789")


def _opens(labels: list[re.Match[str]]) -> bool:
    """Whether the text starts with a label, or has one on a line just after its title."""
    starts = [label.start() for label in labels[:3] if label.start() < MAX_TITLE_CHARACTERS]
    return any(labels[0].string[start - 1 : start] in "\n" for start in starts)


def _is_timed(label: re.Match[str]) -> bool:
    return (label.lastindex or 0) <= _TIMED_FORMS


def _is_dialogue(labels: list[re.Match[str]]) -> bool:
    """Whether someone speaks again after another, or two speak at stated times."""
    turns = [name for name, _ in groupby(label[label.lastindex or 0] for label in labels)]
    return len(turns) > len(set(turns)) or (len(turns) > 1 and all(map(_is_timed, labels[:2])))
