"""A trained coder: all that its file holds, and what follows from it for texts."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ..common.batches import batches
from ..common.loading import load_model
from ..comparison.members import Groups, Members
from ..io.storage.modelfile import Saved
from ..text.encoder import Encoder
from ..text.sentence_encoder import SentenceEncoder
from .calibration import Calibration
from .clauses import clause_spans, widened
from .clues import PRIOR, Parts
from .examples import Examples, checksums, places, row_checksums
from .inputs import Reader
from .ngrams import Ngrams
from .themes import Codes, marks_of, theme_key, without_label

KIND = "coder"
BLOCK_CHARACTERS, BLOCK_TEXTS = 2**16, 2048  # scored at a time; a text has many n-grams


class Coded(NamedTuple):
    """N texts and their T themes."""

    marks: np.ndarray  # (N, T) a person's codes where there are any, and else the coder's
    probabilities: np.ndarray  # (N, T) the coder's
    by_person: np.ndarray  # (N,)
    no_answer: np.ndarray  # (N,) judged from the text alone
    doubt: np.ndarray  # (N,) highest for the texts most worth coding; 0 for those that are coded
    held_out: np.ndarray  # (N, T) `probabilities`, but cross-validated for a text that was learnt
    sampled: np.ndarray  # (N,) coded by a person, and not picked for being hard

    @property
    def members(self) -> Members:
        """The themes of the texts that give an answer."""
        return Members(self.marks, ~self.no_answer)

    @property
    def is_open(self) -> np.ndarray:
        """(N,) the answers that no person has coded."""
        return ~self.by_person & ~self.no_answer


@dataclass
class CoderModel:
    """The themes, how to score a text for each, and the codes that people gave."""

    themes: tuple[str, ...]
    descriptions: tuple[str, ...]
    seed: int
    encoder: Encoder
    reader: Reader
    parts: Parts
    calibration: Calibration
    thresholds: np.ndarray  # (T,) a theme is marked from this probability
    examples: Examples
    scores: dict[str, Any]  # cross-validated
    none_label: str | None = None
    # What the command `learn` was given: its options as shell words, and the columns of codes.
    learnt_with: tuple[str, ...] = ()
    label_columns: tuple[str, ...] = ()

    @property
    def groups(self) -> Groups:
        """The themes, numbered by their positions."""
        return Groups(range(len(self.themes)), self.themes, "theme")

    @property
    def sentence_encoder(self) -> SentenceEncoder | None:
        """The pretrained encoder, if the coder uses one."""
        return self.reader.sentence_encoder

    def probabilities(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """(texts, T) each theme's probability, and (texts,) whether the text is no answer."""
        probabilities = [np.zeros((0, len(self.themes)), np.float32)]
        no_answer = [np.zeros(0, bool)]
        # A non-answer has no theme, unless people keep one for such texts.
        allowed = self.examples.marks[self.examples.no_answer].any(axis=0)
        for block in batches(texts, len, BLOCK_CHARACTERS, BLOCK_TEXTS):
            encoded = self.encoder.encode(block)
            clues = self.parts.clues(self.reader.inputs(encoded))
            probabilities.append(self.calibration.probabilities(clues))
            no_answer.append(encoded.no_answer)
            probabilities[-1][encoded.no_answer] *= allowed
            probabilities[-1][[not text.strip() for text in block]] = 0
        return np.concatenate(probabilities), np.concatenate(no_answer)

    def code(
        self,
        texts: Sequence[str],
        given: Sequence[Codes] | None = None,
        ids: Sequence[str] | None = None,
        picked: np.ndarray | bool = False,
    ) -> Coded:
        """The themes of `texts`. The codes that people have `given` stand; None is not coded.

        With `ids`, so do those that the coder learnt from, for a row with the same id and text.
        Rows that were `picked` for being hard do not count as a random sample.
        """
        probabilities, no_answer = self.probabilities(texts)
        marks, examples = probabilities >= self.thresholds, self.examples
        by_person, is_picked = np.zeros(len(texts), bool), np.full(len(texts), picked, bool)
        if given is not None:
            by_person[:] = [codes is not None for codes in given]
            theirs = marks_of(without_label(given, self.none_label), self.themes)
            marks[by_person] = theirs[by_person]
        if ids is not None:
            example = places(row_checksums(ids, texts), examples.rows)
            rows = np.flatnonzero(example >= 0)
            is_picked[rows] |= examples.picked[example[rows]]
            rows = rows[~by_person[rows] | examples.reviewed[example[rows]]]
            marks[rows], by_person[rows] = examples.marks[example[rows]], True
        held_out, example = probabilities.copy(), places(checksums(texts), examples.texts)
        held_out[example >= 0] = examples.held_out[example[example >= 0]]
        mistakes = np.abs(marks - probabilities).sum(axis=1)  # the number to expect in each text
        doubt = mistakes * ~(by_person | no_answer | (example >= 0))
        sampled = by_person & ~is_picked
        return Coded(marks, probabilities, by_person, no_answer, doubt, held_out, sampled)

    def evidence(self, texts: Sequence[str], coded: Coded) -> list[list[dict[str, Any]]]:
        """For each theme that `coded` marks, the sentence or clause that speaks most for it."""
        spans = [clause_spans(text) for text in texts]
        needs_choice = (np.array(list(map(len, spans))) > 1) & coded.marks.any(axis=1)
        rows = np.flatnonzero(needs_choice).tolist()
        clauses = [texts[row][start:end] for row in rows for start, end in spans[row]]
        scores, first, evidence = self.probabilities(clauses)[0], 0, []
        for row, own in enumerate(spans):
            best = np.zeros(len(self.themes), int)
            if needs_choice[row]:
                best, first = scores[first : first + len(own)].argmax(axis=0), first + len(own)
            marked = np.flatnonzero(coded.marks[row])
            found = widened(texts[row], [own[at] for at in best[marked]])
            evidence.append(
                [
                    {"theme": self.themes[at], "probability": float(coded.probabilities[row, at])}
                    | {"start": start, "end": end}
                    for at, (start, end) in zip(marked, found, strict=True)
                ]
            )
        return evidence

    def describe(self) -> dict[str, Any]:
        """The fields that `npdocnade info` shows."""
        tokenizer, network = self.encoder.tokenizer, self.parts.network
        return {
            "kind": KIND,
            "themes": len(self.themes),
            **{name: self.scores[name] for name in ("coded", "micro_f1", "macro_f1")},
            "picked": int(self.examples.picked.sum()),
            "encoder": self.sentence_encoder and self.sentence_encoder.name,
            "language": tokenizer.language,
            "ngrams": self.reader.ngrams.width,
            "vocabulary_size": len(self.encoder.words),
            "dimensions": network["W"].shape[1],
            "seed": self.seed,
            "learnt_with": shlex.join(self.learnt_with) or None,
        }

    def to_file(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The model's part of the header, and its arrays."""
        names = ("themes", "descriptions", "seed", "scores", "learnt_with", "label_columns")
        header = {name: getattr(self, name) for name in (*names, "none_label")}
        header["encoder"] = self.sentence_encoder and asdict(self.sentence_encoder)
        arrays = self.reader.ngrams.to_file() | self.parts.to_file() | self.examples.to_file()
        arrays |= {f"calibration.{name}": x for name, x in self.calibration._asdict().items()}
        return header, arrays | {"centre": self.reader.centre, "thresholds": self.thresholds}

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a coder's file, without the estimator and so without waiting for scikit-learn."""
        return load_model(path, KIND, cls)

    @classmethod
    def from_file(cls, saved: Saved, encoder: Encoder) -> Self:
        """The inverse of `to_file`, with every array checked."""
        header = saved.header
        themes, descriptions = _strings(header, "themes"), _strings(header, "descriptions")
        n_themes = len(themes)
        if not 0 < n_themes == len(set(map(theme_key, themes))) == len(descriptions):
            raise ValueError("its themes are not a list of different names")
        if tuple(row["theme"] for row in header["scores"]["themes"]) != themes:
            raise ValueError("its scores are not those of its themes")
        for name in ("coded", "micro_f1", "macro_f1"):
            if not isinstance(header["scores"][name], int | float | None):
                raise ValueError(f"its score {name} is not a number")
        pretrained = SentenceEncoder(**header["encoder"]) if header["encoder"] else None
        centre = saved.array("centre", pretrained.width if pretrained else 0)
        reader = Reader(encoder.tokenizer, Ngrams.from_file(saved), pretrained, centre)
        weights = saved.array("calibration.weights", len(PRIOR))
        return cls(
            themes,
            descriptions,
            int(header["seed"]),
            encoder,
            reader,
            Parts.from_file(saved, reader, len(encoder.words), n_themes),
            Calibration(weights, saved.array("calibration.biases", n_themes)),
            saved.array("thresholds", n_themes),
            Examples.from_file(saved, n_themes),
            header["scores"],
            header["none_label"] and str(header["none_label"]),
            _strings(header, "learnt_with"),
            _strings(header, "label_columns"),
        )


def _strings(header: dict[str, Any], name: str) -> tuple[str, ...]:
    if not isinstance(header[name], list) or not all(isinstance(x, str) for x in header[name]):
        raise ValueError(f"{name} is not a list of strings")
    return tuple(header[name])
