"""One self-contained page: a summary of the whole corpus, and as many of its texts as fit.

Users' text reaches the page in two ways. The templates escape it, and the scripts unpack it and
put it into text nodes. So it is never read as markup.
"""

import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np

from ...io.storage.atomic import atomic_write
from ...text.excerpts import excerpt
from ..errors import InputError, require
from ..rules import positive
from .collection import Collection, pack
from .map import MAP_DOCUMENTS, lay_out

log = logging.getLogger(__name__)

MAX_SIZE = 10.0  # megabytes; most mail servers accept that
MAX_CHARACTERS = 150_000_000  # unpacked; a browser's longest string is about 500 million
FIRST_TRIAL = 3000  # documents, whose packed size gives an estimate of how many fit
MARGIN = 0.98  # aim this far below the limit, so that the next trial usually fits
TRY_ALL_BELOW = 1.5  # all texts are tried if their estimated size is below this times the room
NAME_CHARACTERS = 60  # of an id, a label or a word


def sampling_order(n_documents: int, seed: int) -> np.ndarray:
    """Every sample on a page is a prefix of this order, so the samples are nested."""
    return np.random.default_rng(seed).permutation(n_documents)


def percent(share: float) -> str:
    """`share` with one decimal, never rounded to 0% or to 100%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{100 * share:.1f}%"


class Page:
    """One HTML file of at most `max_size` MB. Create it before any slow work, to fail early.

    `seed` draws the documents on the map, and the sample of texts if they do not all fit.
    """

    def __init__(self, path: str | Path, title: str, seed: int, max_size: float = MAX_SIZE) -> None:
        require("jinja2", "the report", "report")
        if not positive().test(max_size):
            raise InputError(f"`max_size` must be a number of megabytes above 0, not {max_size!r}")
        self.path, self.title, self.seed, self.limit = path, title, seed, int(max_size * 1e6)

    def write(self, template: Path, collection: Collection, **summary: Any) -> None:
        """Fill a `template` that extends page.html with `summary`, and the texts that fit."""
        documents, seed, limit = collection.documents, self.seed, self.limit
        summary |= {"title": self.title, "n_documents": len(documents), "main": collection.main}
        form, order = _load(template), sampling_order(len(documents), seed)
        mapped = order[collection.has_vector[order]][:MAP_DOCUMENTS]
        coordinates = lay_out(collection.vectors(mapped), seed).astype(float).round(3).tolist()
        places = dict(zip(mapped.tolist(), coordinates, strict=True))

        def render(rows: np.ndarray) -> bytes:
            content = collection.content(np.sort(rows), places)
            held = {"n_held": len(rows), "n_mapped": len(content["map"]), "packed": pack(content)}
            return form.render(summary | held).encode(errors="replace")

        empty_page = render(order[:0])
        if len(empty_page) > limit:
            raise InputError(
                f"the page takes {math.ceil(len(empty_page) / 1e4) / 100:g} MB without any text: "
                "raise `max_size`"
            )
        lengths = np.array([len(document.text) for document in documents])
        # A text that cannot fit by itself would end the sample wherever it was drawn.
        room = limit - len(empty_page)
        long = np.flatnonzero(lengths > room / 6)  # a packed character takes less than 6 bytes
        too_long = [row for row in long.tolist() if len(pack({"text": documents[row].text})) > room]
        order = order[~np.isin(order, too_long)]
        order = order[np.cumsum(lengths[order]) <= MAX_CHARACTERS]
        page, n_held = _fit(lambda n: render(order[:n]), lengths[order], empty_page, limit)
        if n_held < len(documents):
            log.warning(
                f"the page has room for the texts of {n_held:,} of the {len(documents):,} "
                "documents, so its search covers that sample: raise `max_size` to hold more"
            )
        with atomic_write(self.path) as stream:
            stream.write(page)


def _load(template: Path) -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "clip": _clip,
        "commas": "{:,}".format,
        "percent": percent,
        "whole_percent": lambda share: "<1" if 0 < share <= 0.005 else f"{100 * share:.0f}",
        "address": lambda view: "#" + urlencode(view, errors="replace"),
    }
    return environment.get_template(template.name)


def _fit(
    render: Callable[[int], bytes], lengths: np.ndarray, empty_page: bytes, limit: int
) -> tuple[bytes, int]:
    """The page of the first n documents, for nearly the largest n that `limit` allows, and n.

    `lengths` are those of their texts, and `empty_page` is the page with no texts.
    """
    total, room = len(lengths), limit - len(empty_page)
    # Half of a document's weight stands for its id, its columns and its similar documents.
    weights = np.cumsum(np.r_[0, lengths + lengths.sum() / max(total, 1) + 1])
    best, n_best, too_many = empty_page, 0, total + 1
    n = total if lengths.sum() < room else min(total, FIRST_TRIAL)
    while n_best < n < too_many:
        page = render(n)
        if len(page) <= limit:
            best, n_best = page, n
        else:
            too_many = n
        affordable = weights[n] * room / max(len(page) - len(empty_page), 1)
        if too_many > total and weights[-1] < TRY_ALL_BELOW * affordable:
            n = total
        elif len(best) - len(empty_page) < MARGIN**2 * room:
            guess = int(np.searchsorted(weights, MARGIN * affordable, "right")) - 1
            n = min(max(guess, n_best + 1), too_many - 1)
    return best, n_best


def _clip(text: str, width: int = NAME_CHARACTERS) -> str:
    return excerpt(text, width)
