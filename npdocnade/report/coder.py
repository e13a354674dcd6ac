"""The report of a coder: each text's themes and their evidence, the shares, and the scores."""

import warnings
from collections.abc import Sequence

import numpy as np

from ..coding.model import Coded, CoderModel
from ..coding.shares import ShareTally
from ..common.page.collection import Collection, Facet, Group, colour, shown_text
from .changes import fingerprint
from .groups import Grouping, write_page
from .request import Request

SUGGESTIONS = 3  # themes that a text lacks, and that one key can add
LEAST_SUGGESTED = 0.05  # probability


def write_coder_report(request: Request, model: CoderModel, coded: Coded) -> None:
    """Write one HTML page about the documents of `request`, whose themes are `coded`."""
    texts = [document.text for document in request.documents]
    members = request.weighted(coded.members)
    choices = _Choices(model, texts, coded)
    named = [
        Group(str(at), name, colour=colour(at), about=about)
        for at, (name, about) in enumerate(zip(model.themes, model.descriptions, strict=True))
    ]
    grouped = Grouping("theme", named, members, texts, coded.probabilities, choices.passage)
    tally = ShareTally(model).add(coded, members.weights)
    if tally.warning:
        warnings.warn(tally.warning, stacklevel=2)
    for group, row in zip(named, tally.rows(), strict=True):  # the corrected shares
        group.share, group.interval = row["share"], row["high"] and (row["low"], row["high"])
    collection = Collection(
        request.documents,
        grouped.main,
        [_source_facet(coded)],
        has_vector=members.answered & coded.probabilities.any(axis=1),
        vectors=lambda rows: np.sqrt(coded.probabilities[rows]),
        language=model.encoder.tokenizer.language,
        details={"choices": choices.of, "doubt": np.rint(1000 * coded.doubt).astype(int)},
    )
    identity = fingerprint(model.themes, model.thresholds, *model.examples.to_file().values())
    summary = {"model": model, "tally": tally, "n_by_person": int(coded.by_person.sum())}
    write_page(request, "coder.html", collection, grouped, identity, **summary)


def _source_facet(coded: Coded) -> Facet:
    """Who coded each text. The model's answers are the queue to check."""
    groups = [
        Group("person", "a person", int(coded.by_person.sum())),
        Group("model", "the model", int(coded.is_open.sum())),
    ]
    pairs = zip(coded.by_person.tolist(), coded.is_open.tolist(), strict=True)
    members = [[0] if by_person else [1] if by_model else [] for by_person, by_model in pairs]
    return Facet("source", "Coded by", groups, members)


class _Choices:
    """Each text's themes and likeliest others. Evidence is slow, so it is found once, if needed."""

    def __init__(self, model: CoderModel, texts: Sequence[str], coded: Coded) -> None:
        self.model, self.texts, self.coded = model, texts, coded
        self.evidence: dict[int, dict[str, str]] = {}  # by row and theme

    def passage(self, row: int, theme: int) -> str:
        """The evidence for the theme at this position."""
        self._find([row])
        return self.evidence[row][self.model.themes[theme]]

    def of(self, rows: np.ndarray) -> list[list[list[int]]]:
        """Per theme of each row: position and percent, and if it is marked its evidence's ends."""
        self._find(rows.tolist())
        found = []
        for row in rows.tolist():
            probabilities, marks = self.coded.probabilities[row], self.coded.marks[row]
            order = np.lexsort((-probabilities, ~marks))[: marks.sum() + SUGGESTIONS].tolist()
            found.append(
                [
                    [at, round(100 * float(probabilities[at])), *self._ends(row, at)]
                    for at in order
                    if marks[at] or probabilities[at] >= LEAST_SUGGESTED
                ]
            )
        return found

    def _find(self, rows: list[int]) -> None:
        rows = [row for row in rows if row not in self.evidence]
        texts, coded = [self.texts[row] for row in rows], Coded(*(x[rows] for x in self.coded))
        for row, text, own in zip(rows, texts, self.model.evidence(texts, coded), strict=True):
            self.evidence[row] = {x["theme"]: text[x["start"] : x["end"]] for x in own}

    def _ends(self, row: int, theme: int) -> list[int]:
        """In the text as it is shown, and in the UTF-16 units that a script counts."""
        if not self.coded.marks[row, theme]:
            return []
        passage = shown_text(self.evidence[row][self.model.themes[theme]])
        before, found, _ = shown_text(self.texts[row]).partition(passage or "\0")
        units = [len(x.encode("utf-16-le", "surrogatepass")) // 2 for x in (before, before + found)]
        return units if found else [0, 0]
