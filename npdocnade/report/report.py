"""The report of a topic model: what report.html shows, and the documents behind it."""

from collections.abc import Sequence

import numpy as np

from ..common.page.collection import Collection, Group, colour
from ..common.top import largest_columns
from ..comparison.members import Members, answered_of
from ..model import TopicModel
from ..text.encoder import Encoded, require_words
from ..topics.assign import Assignment
from ..topics.corpus import BLOCK_DOCUMENTS
from ..topics.drift import Drift
from ..topics.phrases import alone
from . import other
from .changes import topics_fingerprint
from .groups import Grouping, write_page
from .request import Request

SHOWN_WORDS = 10
SHOWN_SHARES = 5  # topics of one document
MIN_SHARE = 5  # percent; smaller shares are mostly chance
CURVE_POINTS = 200


def write_report(request: Request, model: TopicModel, encoded: Encoded) -> None:
    """Write one HTML page about the documents of `request`, whose word ids are `encoded`."""
    require_words(encoded.documents)
    texts = [document.text for document in request.documents]
    assignment, cosines = _assign(model, texts, encoded)
    listing = model.topics.listing(model.encoder.words, SHOWN_WORDS)
    answered = answered_of(encoded, texts)
    members = request.weighted(Members.of_rows(assignment.counted, len(listing), answered))
    for topic in listing:
        topic["words"] = [alone(word, model.encoder.tokenizer).text for word in topic["words"]]
    named = [
        Group(str(t["topic"]), t["name"], 0, colour(t["topic"]), str(t["topic"]), t["words"])
        for t in listing
    ]
    grouped = Grouping("topic", named, members, list(encoded.texts or texts), cosines)
    reasons = other.reasons_of(answered, assignment, model.topics)
    grouped.rest.about = other.summarize(reasons)
    collection = Collection(
        request.documents,
        grouped.main,
        [],
        has_vector=encoded.known > 0,
        vectors=lambda rows: model.vectors(encoded.documents.take(rows)),
        language=model.encoder.tokenizer.language,
        details={
            "typical": np.rint(1e5 * cosines).astype(int),  # five digits are enough to sort by
            "reasons": reasons,
            "reasonNames": [of_one for of_one, _ in other.REASONS],
            "shares": lambda rows: _largest_shares(model, encoded, rows),
        },
    )
    identity = topics_fingerprint(model.topics)
    summary = {"model": model, "listing": listing, "curves": _curves(model.training["history"])}
    write_page(request, "report.html", collection, grouped, identity, **summary)


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + BLOCK_DOCUMENTS] for start in range(0, len(rows), BLOCK_DOCUMENTS)]


def _assign(model: TopicModel, texts: list[str], encoded: Encoded) -> tuple[Assignment, np.ndarray]:
    """Each document's topic and typicality. The topic weights are dropped to save memory."""
    assignments, cosines = [], []
    with Drift(model) as drift:
        for rows in _blocks(np.arange(len(encoded.known))):
            block = encoded.take(rows)
            assignment = drift.assign(block, (texts[row] for row in rows))
            assignments.append(assignment._replace(weights=np.zeros(0)))
            cosines.append(model.typicality(block, assignment))
    return Assignment.joined(assignments), np.concatenate(cosines)


def _largest_shares(model: TopicModel, encoded: Encoded, rows: np.ndarray) -> list[list[int]]:
    """For each of `rows`: a topic's position, its share in percent, the next topic's, ..."""
    found = []
    for block in _blocks(rows):
        shares = model.shares(encoded.documents.take(block))
        largest, shares = largest_columns(shares, min(SHOWN_SHARES, shares.shape[1]))
        percents = np.rint(100 * shares).astype(int)
        pairs = np.stack([largest, percents], axis=2).reshape(len(block), -1).tolist()
        counts = (percents >= MIN_SHARE).sum(axis=1).tolist()
        found += [own[: 2 * count] for own, count in zip(pairs, counts, strict=True)]
    return found


def _curves(history: Sequence[dict[str, float]]) -> dict[str, list[tuple[float, float]]]:
    """(epoch, value) for each measure that was recorded; a long run is thinned out."""
    curves = {}
    for measure in ("loss", "perplexity", "precision"):
        if points := [(row["epoch"], row[measure]) for row in history if measure in row]:
            kept = np.linspace(0, len(points) - 1, min(len(points), CURVE_POINTS)).round()
            curves[measure] = [points[int(index)] for index in kept]
    return curves
