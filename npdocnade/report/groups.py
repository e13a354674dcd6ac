"""What the pages of topics and of themes share: the groups' summary, comparisons and review."""

import re
import shlex
from collections.abc import Callable, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ..common.page.collection import Collection, Facet, Group, shown_text
from ..comparison import NO_ANSWER
from ..comparison.members import Groups, Members
from ..comparison.summary import Summary
from ..text.excerpts import excerpt
from . import charts
from .changes import COMMANDS, FORMAT, Stamp
from .comparisons import Comparer
from .request import Request

QUOTE_WIDTH = 160  # characters
QUOTE_CHOICES = 20  # of a group's most typical texts, the first that needs no cutting is quoted
CUT_WORD = re.compile(r" \S{0,20}\.\.\.$")
NO_ANSWER_GREY = "#c3c7cd"


class Grouping:
    """Counts and quotes the `named` topics or themes. The higher of `scores` is the better quote.

    `passage` gives the part of the text in a row that is to be quoted for the group at a position.
    """

    def __init__(
        self,
        noun: str,
        named: Sequence[Group],
        members: Members,
        texts: Sequence[str],
        scores: np.ndarray,
        passage: Callable[[int, int], str] | None = None,
    ) -> None:
        self.named, self.members = named, members
        self.groups = Groups(range(len(named)), [group.name for group in named], noun)
        self.summary = summary = Summary(self.groups, QUOTE_CHOICES)
        summary.add(members, texts, scores, list(map(str, range(len(texts)))))
        self.rest = Group("other", self.groups.rest, is_rest=True)
        for at, (group, row) in enumerate(zip([*named, self.rest], summary.rows, strict=True)):
            group.size, group.share = row["count"], row["share"]
            if rows := [int(quote["id"]) for quote in row["quotes"] if not group.is_rest]:
                best = min(rows, key=lambda row: len(texts[row]) > QUOTE_WIDTH)
                is_long = len(texts[best]) > QUOTE_WIDTH
                quote = passage(best, at) if passage and is_long else texts[best]
                line = excerpt(shown_text(quote), QUOTE_WIDTH)
                group.quote = CUT_WORD.sub(" …", line) if len(line) == QUOTE_WIDTH else line
            if same := row["repeated"]:
                text = excerpt(shown_text(same["text"]), 80).rstrip(".")
                group.repeated = f"{same['count']:,} of its documents are one text: “{text}”."
        self.silent = Group("no-answer", NO_ANSWER, summary.no_answer, NO_ANSWER_GREY, is_rest=True)
        self.silent.about = "These are blank or say nothing, and count in no share."
        marks = np.column_stack([members.with_rest(), ~members.answered])
        positions = sparse.lil_array(marks).rows  # for each row, a list of its marked columns
        self.main = Facet(noun, noun.capitalize(), [*named, self.rest, self.silent], positions)


def write_page(
    request: Request,
    template: str,
    collection: Collection,
    grouped: Grouping,
    fingerprint: str,
    **summary: Any,
) -> None:
    """Add the comparisons, and the review of the model with this `fingerprint`. Write the page."""
    sections = Comparer(grouped.main, grouped.groups, grouped.members, request).sections()
    collection.facets += [section.grid.facet for section in sections if section.grid]
    if not request.read_only:
        collection.details |= _review(request, grouped.groups, fingerprint)
    texts = [document.text for document in compress(request.documents, grouped.members.answered)]
    by_size = sorted(grouped.named, key=lambda group: -(group.share or 0))
    request.page.write(
        Path(__file__).with_name(template),
        collection,
        noun=grouped.groups.noun,
        n_groups=len(by_size),
        by_size=[*by_size, grouped.rest, *[grouped.silent] * bool(grouped.silent.size)],
        basis=grouped.summary.basis,
        n_repeats=len(texts) - len(set(texts)),
        sections=sections,
        read_only=request.read_only,
        max_topics=charts.MAX_TOPICS,
        min_documents=charts.MIN_DOCUMENTS,
        **summary,
    )


def _review(request: Request, groups: Groups, fingerprint: str) -> dict[str, Any]:
    """The details that scripts/review.js needs."""
    stamp, origin = Stamp.of(document.text for document in request.documents), request.origin
    kind = "topics" if groups.noun == "topic" else "codes"
    corpus, model, options = origin or ("CORPUS", "MODEL", ())
    header: dict[str, Any] = {
        "format": FORMAT,
        "kind": kind,
        "corpus": {"name": excerpt(Path(corpus).name), "fingerprint": stamp.fingerprint},
        "model": {"name": excerpt(Path(model).name), "fingerprint": fingerprint},
    }
    command = ["npdocnade", COMMANDS[kind], corpus, *options, *["-m", model] * (kind == "topics")]
    command += ["-o", f"{Path(model).stem if origin else 'model'}-reviewed.npz"]
    review = {"header": header, "command": shlex.join(command), "fromPython": not origin}
    if kind == "topics":
        return {"review": review}
    header["themes"], numbers = groups.names, np.full(len(request.documents), -1)
    numbers[stamp.rows] = np.arange(len(stamp.rows))
    return {"review": review, "textNumbers": numbers}
