"""The parts of a coder. Each gives clues to whether a text has a theme, which calibration weighs.

N texts, T themes, F clues. A theme's name and description are one more example of it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..io.storage.modelfile import Saved
from ..nn.gradients import Params
from .inputs import Inputs, Reader
from .keywords import fit_keywords, keyword_scores
from .network import Corpus, fit_network, network_logits
from .ridge import fit_ridge, ridge_scores
from .similarity import KernelRidge, fit_kernel_ridge, fit_prototypes

# The clues in their order, each with the weight that it has until coded rows say otherwise. The
# best clause and the keyword are as strong in a text with several themes as in one with a single
# theme, so their weights let a coder give several although its examples each had one.
PRIOR_WEIGHTS = {
    "constant": -3.0,
    "best clause": 4.0,
    "keyword": 4.0,
    "description": 4.0,
    "network": 1.0,
    "network's rival": 0.0,
    "ridge": 2.0,
    "ridge's rival": -1.0,
    "encoder's ridge": 3.0,
    "encoder's ridge's rival": -1.0,
    "encoder's prototype": 4.0,
    "encoder's prototype's rival": 0.0,
}
PRIOR = np.array(list(PRIOR_WEIGHTS.values()))


@dataclass(frozen=True)
class Parts:
    """What each part has learnt."""

    network: Params
    ridge: np.ndarray  # (n-grams, T)
    keywords: np.ndarray  # (n-grams, T)
    descriptions: sparse.csr_array  # (n-grams, T)
    encoder_ridge: KernelRidge
    encoder_prototypes: np.ndarray  # (width, T)

    @classmethod
    def fit(
        cls, inputs: Inputs, marks: np.ndarray, folds: np.ndarray, corpus: Corpus, seed: int
    ) -> tuple[Self, np.ndarray]:
        """The parts, and held-out clues (N, T, F). After the examples come the T descriptions."""
        n_coded, n_themes = marks.shape
        marks = np.vstack([marks, np.eye(n_themes, dtype=bool)])
        folds, rng = np.concatenate([folds, np.full(n_themes, -1)]), np.random.default_rng(seed)
        scores: dict[str, np.ndarray] = {}
        network, scores["network"] = fit_network(corpus, inputs.words, marks, folds, seed)
        ridge, scores["ridge"], clause_scores = fit_ridge(inputs, marks, folds)
        keywords, scores["keyword"] = fit_keywords(inputs.ngrams, marks)
        descriptions = sparse.csr_array(inputs.ngrams[n_coded:].T)
        kernel_ridge, scores["encoder's ridge"] = fit_kernel_ridge(inputs.meanings, marks, rng)
        directions, scores["encoder's prototype"] = fit_prototypes(inputs.meanings, marks)
        parts = cls(network, ridge, keywords, descriptions, kernel_ridge, directions)
        return parts, parts._stacked(inputs, scores, clause_scores)[:n_coded]

    def clues(self, inputs: Inputs) -> np.ndarray:
        """(N, T, F) for texts that the parts have not learnt from."""
        ridge, clause_scores = ridge_scores(inputs, self.ridge)
        scores = {
            "network": network_logits(self.network, inputs.words),
            "ridge": ridge,
            "keyword": keyword_scores(inputs.ngrams, self.keywords),
            "encoder's ridge": self.encoder_ridge.scores(inputs.meanings),
            "encoder's prototype": inputs.meanings @ self.encoder_prototypes,
        }
        return self._stacked(inputs, scores, clause_scores)

    def _stacked(
        self, inputs: Inputs, scores: dict[str, np.ndarray], clause_scores: np.ndarray
    ) -> np.ndarray:
        scores = scores | {
            "constant": np.ones_like(scores["ridge"]),
            "network": scores["network"] / 4,  # on the others' scale, since all share one penalty
            "best clause": inputs.best_clause(clause_scores),
            "description": inputs.best_clause((inputs.clauses @ self.descriptions).toarray()),
        }
        columns = [
            scores[name] if name in scores else rival(scores[name.removesuffix("'s rival")])
            for name in PRIOR_WEIGHTS
        ]
        return np.stack(columns, axis=-1, dtype=np.float32)

    def to_file(self) -> dict[str, np.ndarray]:
        """Its arrays in a model file."""
        descriptions = self.descriptions.tocoo()
        return self.network | {
            "ridge": self.ridge,
            "keywords": self.keywords,
            "descriptions.places": np.stack(descriptions.coords),
            "descriptions.values": descriptions.data,
            "encoder.anchors": self.encoder_ridge.anchors,
            "encoder.dual": self.encoder_ridge.dual,
            "encoder.prototypes": self.encoder_prototypes,
        }

    @classmethod
    def from_file(cls, saved: Saved, reader: Reader, n_words: int, n_themes: int) -> Self:
        """The inverse of `to_file`."""
        table, width = (reader.ngrams.width + 1, n_themes), len(reader.centre)
        n_hidden = saved.array("W", n_words, None).shape[1]
        shapes = {"W": (n_words, n_hidden), "c": (1, n_hidden), "V": (n_themes, n_hidden)}
        if (keywords := saved.array("keywords", *table)).min() < 0:
            raise ValueError("a keyword has a negative weight")
        values = saved.array("descriptions.values", None)
        places = saved.array("descriptions.places", 2, len(values), dtype=np.int32)
        anchors = saved.array("encoder.anchors", None, width)
        return cls(
            {name: saved.array(name, *x) for name, x in (shapes | {"d": (n_themes,)}).items()},
            saved.array("ridge", *table),
            keywords,
            sparse.coo_array((values, tuple(places)), shape=table).tocsr(),
            KernelRidge(anchors, saved.array("encoder.dual", len(anchors), n_themes)),
            saved.array("encoder.prototypes", width, n_themes),
        )


def rival(scores: np.ndarray) -> np.ndarray:
    """(N, T) the text's highest score for any other theme. It matters where themes exclude."""
    if scores.shape[1] < 2:
        return np.zeros_like(scores)
    second, first = np.hsplit(np.partition(scores, -2, axis=1)[:, -2:], 2)
    return np.where(scores < first, first, second)
