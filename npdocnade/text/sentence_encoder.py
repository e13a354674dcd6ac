"""Document vectors from a pretrained sentence encoder, run from its ONNX file without PyTorch."""

import functools
import hashlib
import json
import logging
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_info

from ..common.batches import batches
from ..common.errors import InputError, require
from ..common.progress import Progress
from ..nn.layers import unit_rows

log = logging.getLogger(__name__)

QUANTIZED = "onnx/model_quantized.onnx"
FILES = ("onnx/model.onnx", "model.onnx", QUANTIZED)  # where an encoder is looked for
MINILM = ("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", QUANTIZED)
WINDOW_TOKENS = 256  # unless the encoder's own settings give fewer
MAX_WINDOWS = 8  # spread evenly over a longer document
BATCH_TOKENS = 1024
BLOCK_CHARACTERS = 2**20  # of text that is tokenized at a time


@dataclass(frozen=True)
class SentenceEncoder:
    """All that a model file stores of an encoder. The encoder itself is loaded on first use."""

    name: str  # on the Hugging Face hub, or an absolute folder
    revision: str  # the hub's commit, or the digest of a folder's ONNX file
    file: str
    width: int = 0
    window: int = WINDOW_TOKENS
    pooling: str = "mean"  # or "first", for an encoder that was trained to use its first token

    def __post_init__(self) -> None:
        kinds = map(isinstance, vars(self).values(), (str, str, str, int, int, str))
        if not all(kinds) or self.file not in FILES or self.window < 4:
            raise ValueError("the entry of its encoder is not valid")

    @classmethod
    def open(cls, name: str | os.PathLike[str]) -> "SentenceEncoder":
        """The encoder "minilm", or one in a folder or on the hub, at its present revision."""
        for package in ("onnxruntime", "tokenizers"):
            require(package, "`encoder`", "onnx")
        encoder = cls(*MINILM) if name == "minilm" else _located(os.fspath(name))
        log.info(f"using the encoder {encoder.name}, revision {encoder.revision[:7]}")
        return replace(encoder, width=encoder._run(list(encoder._windows(["a"]))).shape[1])

    def encode(self, texts: Iterable[str]) -> np.ndarray:
        """(texts, width) float32 unit vectors; zeros for a blank text.

        A long text's vector is the mean over its windows. It never depends on the other texts.
        """
        row_of: dict[str, int] = {}
        rows = [row_of.setdefault(text, len(row_of)) for text in texts]
        sums, progress = np.zeros((len(row_of), self.width), np.float32), Progress(len(row_of))
        n_threads = max((pool["num_threads"] for pool in threadpool_info()), default=1)
        first = 0
        with ThreadPoolExecutor(n_threads) as pool:
            for block in batches(row_of, len, BLOCK_CHARACTERS, 256):
                groups = list(self._batches(self._windows(block)))
                for group, vectors in zip(groups, pool.map(self._run, groups), strict=True):
                    owners = [first + row for row, _ in group]
                    np.add.at(sums, owners, len(group[0][1]) * unit_rows(vectors))
                first += len(block)
                if len(row_of) > len(block):
                    progress.update(first, "encoding the texts, {left} left")
        return unit_rows(sums)[rows]

    def _windows(self, texts: list[str]) -> Iterator[tuple[int, list[int]]]:
        """Each window's text, by its position, and its token ids with the special ones."""
        tokenizer = _loaded(self.name, self.revision, self.file)[0]
        size = self.window - tokenizer.num_special_tokens_to_add(False)
        for row, text in enumerate(texts):
            # The tokenizer refuses half of a surrogate pair.
            tokens = tokenizer.encode(text.encode(errors="replace").decode())
            own = [at for at, sequence in enumerate(tokens.sequence_ids) if sequence is not None]
            if own:
                ids, count = tokens.ids, min(-(-len(own) // size), MAX_WINDOWS)
                before, after = ids[: own[0]], ids[own[-1] + 1 :]
                for part in np.array_split(ids[own[0] : own[-1] + 1], count):
                    yield row, [*before, *part[:size].tolist(), *after]

    def _batches(self, windows: Iterable[tuple[int, list[int]]]) -> Iterator[list[Any]]:
        """Windows of equal length, which need no padding.

        A quantized encoder scales a whole batch by its largest activation, so its windows go alone.
        """

        def length(window: tuple[int, list[int]]) -> int:
            return len(window[1])

        for _, alike in groupby(sorted(windows, key=length), length):
            yield from batches(alike, length, 1 if self.file == QUANTIZED else BATCH_TOKENS)

    def _run(self, windows: list[tuple[int, list[int]]]) -> np.ndarray:
        """(windows, width) the pooled outputs."""
        session = _loaded(self.name, self.revision, self.file)[1]
        ids = np.array([ids for _, ids in windows], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        try:
            states = session.run(None, {x.name: known[x.name] for x in session.get_inputs()})[0]
        except Exception as error:  # onnxruntime's errors share no other class
            raise _fault(self.name, "does not run as a sentence encoder", error) from error
        if states.ndim == 2:
            return states
        return states[:, 0] if self.pooling == "first" else states.mean(axis=1)


def _located(name: str) -> SentenceEncoder:
    """The encoder in a folder or on the hub, with the settings that sentence-transformers gave."""
    folder = Path(name).expanduser()
    name = str(folder.resolve()) if name and folder.is_dir() else name
    faults = []
    for file in FILES:
        try:
            path = _path(name, None, file)
            break
        except InputError as fault:
            faults.append(fault)
    else:
        raise faults[0]
    revision = _digest(path) if os.path.isabs(name) else path.parents[file.count("/")].name

    def settings(file: str) -> dict[str, Any]:
        try:
            return dict(json.loads(_path(name, revision, file).read_bytes()))
        except (ValueError, TypeError):  # these files are optional
            return {}

    window = settings("sentence_bert_config.json").get("max_seq_length") or WINDOW_TOKENS
    pooling = settings("1_Pooling/config.json")
    is_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
    return SentenceEncoder(
        name, revision, file, 0, min(window, WINDOW_TOKENS), "first" if is_first else "mean"
    )


def _path(name: str, revision: str | None, file: str) -> Path:
    """Where the encoder's `file` is. A file on the hub is downloaded once, and then cached."""
    if os.path.isabs(name):
        if not (path := Path(name, file)).is_file():
            raise InputError(f"{name}: has no {file}: `encoder` needs it, and tokenizer.json")
        return path
    hub = require("huggingface_hub", "`encoder`", "onnx")
    try:
        return Path(hub.hf_hub_download(name, file, revision=revision))
    except Exception as error:  # the hub and the network each raise their own kinds
        raise InputError(
            f"{name}: is no folder, and its {file} cannot be downloaded from the Hugging Face hub: "
            "check the name and the connection, or set `encoder` to a folder that holds that file "
            "and tokenizer.json"
        ) from error


@functools.lru_cache(2)
def _loaded(name: str, revision: str, file: str) -> tuple[Any, Any]:
    """The tokenizer and the session. An ONNX file holds no Python, so none is run."""
    runtime, tokenizers = (require(x, "an encoder", "onnx") for x in ("onnxruntime", "tokenizers"))
    path, words = _path(name, revision, file), _path(name, revision, "tokenizer.json")
    if os.path.isabs(name) and _digest(path) != revision:
        raise InputError(
            f"{path}: has changed since the model was made: restore it, or train again"
        )
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4  # we share out the windows
    try:
        tokenizer = tokenizers.Tokenizer.from_file(str(words))
        session = runtime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # both libraries raise plain exceptions
        raise _fault(name, "cannot be loaded as an encoder", error) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, session


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fault(name: str, what: str, error: Exception) -> InputError:
    cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:160]
    return InputError(f"{name}: {what} ({cause}): try minilm as the `encoder`")
