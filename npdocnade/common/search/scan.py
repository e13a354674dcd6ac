"""A corpus that is too large for memory, searched a block at a time.

Only a few numbers per document are kept: its length, its cosine, and its counts of the query's
terms. The ranking is the same as that of an `Index`.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ...io.storage.vectorfiles import read_vectors
from ...nn.layers import unit_rows
from ...text.encoder import Encoded
from ...text.ragged import Ragged
from ..batches import batches
from ..errors import InputError
from ..model import TextModel
from ..training.parallel import Execution
from .searcher import Searcher
from .spelling import readable
from .vectors import block_size, joined, joined_width, sentence_encoder
from .words import WordIndex

BLOCK_CHARACTERS = 2**22  # in Chinese, every character is a token of the word index
TOLERANCE = 1e-3  # a text file rounds the vectors that it stores


class Scan(Searcher):
    """Each search goes through `texts` afresh. `encode` gives the word ids of some of them.

    `saved` names a file with the vectors of `texts`, to read them instead of computing them.
    """

    def __init__(
        self,
        model: TextModel,
        texts: Sequence[str],
        encode: Callable[[list[str]], Encoded],
        execution: Execution,
        saved: str | None = None,
    ) -> None:
        super().__init__(model, texts)
        self._encode, self._execution, self._path = encode, execution, saved
        self._saved = read_vectors(saved) if saved else None
        if self._saved is not None and self._saved.shape != (len(texts), joined_width(model)):
            raise self._mismatch()
        self._kept, self._block_size = self._saved, block_size(model)
        self.n_without_vector = 0  # counted by the last search

    def check_saved(self, rows: Sequence[int]) -> None:
        """Refuse saved vectors whose `rows` are not those of the same texts."""
        if self._saved is not None and len(rows):
            fresh = self._computed([self._texts[row] for row in rows], self._model.vectors)
            if not np.allclose(fresh, self._saved[list(rows)], atol=TOLERANCE):
                raise self._mismatch()

    def _word_indexes(self) -> Iterable[WordIndex]:
        for texts in self._blocks(self._texts):
            yield WordIndex(map(readable, texts), self._language)

    def _cosines(self, target: np.ndarray) -> np.ndarray:
        parts = [
            np.where(vectors.any(axis=1), np.vecdot(unit_rows(vectors), target), np.nan)
            for vectors in self._vector_blocks()
        ]
        cosines = np.concatenate([np.zeros(0, np.float32), *parts])
        self.n_without_vector = int(np.isnan(cosines).sum())
        return cosines

    def _word_ids(self, rows: np.ndarray) -> Ragged:
        blocks = map(self._encode, self._blocks(self._texts[row] for row in rows))
        return Ragged.of(words for block in blocks for words in block.documents)

    def _vectors(self, rows: np.ndarray) -> np.ndarray:
        if self._kept is not None and sentence_encoder(self._model):
            return unit_rows(np.asarray(self._kept[rows]))
        blocks = self._blocks(self._texts[row] for row in rows)
        vectors = [self._computed(texts, self._model.vectors) for texts in blocks]
        return unit_rows(np.vstack(vectors))

    def _computed(self, texts: list[str], vectors_of: Callable[[Ragged], np.ndarray]) -> np.ndarray:
        encoded = self._encode(texts)
        return joined(self._model, vectors_of(encoded.documents), encoded, texts)

    def _vector_blocks(self) -> Iterator[np.ndarray]:
        if self._saved is None:
            with self._model.vectorizer(self._execution) as vectors_of:
                blocks = (self._computed(texts, vectors_of) for texts in self._blocks(self._texts))
                yield from self._keeping(blocks) if sentence_encoder(self._model) else blocks
            return
        for start in range(0, len(self), self._block_size):
            vectors = np.asarray(self._saved[start : start + self._block_size])
            self.check_saved([start + int(vectors.any(axis=1).argmax())])
            yield vectors

    def _keeping(self, blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """An encoder is slow, so its vectors are kept on disk for the feedback."""
        with tempfile.TemporaryFile() as file:
            for block in blocks:
                file.write(block.tobytes())
                yield block
            file.flush()
            if len(self):
                self._kept = np.memmap(file, np.float32, "r").reshape(len(self), -1)

    def _blocks(self, texts: Iterable[str]) -> Iterator[list[str]]:
        return batches(texts, len, BLOCK_CHARACTERS, self._block_size)

    def _mismatch(self) -> InputError:
        return InputError(
            f"{self._path}: does not hold this model's vectors of this corpus: run `vectorize"
            f"{' --for-search' * bool(sentence_encoder(self._model))}` again, or leave out `saved`"
        )
