"""What both reports share: a sample of the documents, their map, and one self-contained page.

Users' text reaches the page only through the templates, which clip and escape it. An escaped
character takes at most 5 bytes, so the limits here and in each report keep a page under 10 MB.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.manifold import TSNE
from sklearn.utils.extmath import randomized_svd

from ..errors import require
from ..reading.corpus import Document
from ..storage.atomic import atomic_write
from ..text.encoder import Encoded, require_words
from ..text.excerpts import excerpt

MAP_DOCUMENTS = 2000
MAP_CHARACTERS = 800_000  # the documents on the map share these
DOCUMENT_CHARACTERS = 2000
NAME_CHARACTERS = 40  # of an id, a label or a word
TABLE_LABELS = 30
FEWEST_FOR_TSNE, PRINCIPAL_AXES = 30, 50


class Dot(NamedTuple):
    """A document on the map."""

    document: Document
    place: np.ndarray  # (2,) from `lay_out`
    group: int | None  # its topic or label, which gives the colour; None is grey
    nearest: Sequence[tuple[int, float]] = ()  # other dots, with their cosines


def load_template(path: Path) -> Any:
    """The Jinja2 template at `path`, which extends page.html. Call it before any slow work."""
    jinja2 = require("jinja2", "the report", "report")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([path.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"clip": _clip, "colour": _colour, "commas": "{:,}".format}
    return environment.get_template(path.name)


def sample_rows(encoded: Encoded, seed: int, most: int = MAP_DOCUMENTS) -> np.ndarray:
    """At `most` so many of the documents that have a known word, in the order of the corpus."""
    require_words(encoded.documents)
    return np.sort(np.random.default_rng(seed).permutation(np.flatnonzero(encoded.known))[:most])


def lay_out(vectors: np.ndarray, seed: int) -> np.ndarray:
    """(n, 2) places from 0 to 1 for `vectors` (n, width), whose lengths are about 1.

    They come from t-SNE, or are the first two principal components when the vectors are few.
    """
    axes, scales, _ = randomized_svd(
        vectors - vectors.mean(axis=0), min(PRINCIPAL_AXES, *vectors.shape), random_state=seed
    )
    points = np.pad(axes * scales, [(0, 0), (0, 1)])  # there may be only one component
    if len(points) >= FEWEST_FOR_TSNE and points[:, 0].std() > 1e-4:  # equal vectors give NaN
        tsne = TSNE(perplexity=min(30, len(points) / 4), max_iter=500, random_state=seed)
        points = tsne.fit_transform(points)
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    return 0.5 + (points[:, :2] - (low + high) / 2) / np.maximum(high - low, 1e-3)


def write_page(
    path: str | Path,
    template: Any,
    title: str,
    encoded: Encoded,
    dots: Sequence[Dot],
    **content: Any,
) -> None:
    """Fill `template` with the map of `dots`, a sample of `encoded`, and with its own `content`."""
    page = template.render(
        title=title,
        n_documents=len(encoded.known),
        n_usable=np.count_nonzero(encoded.known),
        dots=dots,
        text_width=min(DOCUMENT_CHARACTERS, MAP_CHARACTERS // len(dots)),
        **content,
    )
    with atomic_write(path) as stream:
        stream.write(page.encode(errors="replace"))  # UTF-8 has no lone surrogates


def _clip(text: str, width: int = NAME_CHARACTERS) -> str:
    return excerpt(text, width)


def _colour(group: int | None) -> str:
    """Hues a golden angle apart, in three lightnesses that show on white and on black."""
    if group is None:
        return "#8b919a"
    return f"oklch({(0.62, 0.74, 0.53)[group % 3]} 0.15 {(250 + 137.5 * group) % 360:.0f})"
