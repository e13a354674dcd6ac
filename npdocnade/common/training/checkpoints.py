"""Unfinished work, kept in a folder beside the output so that a later run can resume it."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...io.storage.atomic import write_faults
from ...io.storage.modelfile import Saved, open_model, write_model
from ..errors import InputError

KIND = "resuming"
SUFFIX = ".checkpoint"
SUPERSEDED = "superseded"  # a file whose presence says that the checkpoints are an earlier run's


def fingerprint(*parts: Any) -> str:
    """A digest of arrays, and of anything else by its repr."""
    digest = hashlib.sha256()
    for part in parts:
        is_array = isinstance(part, np.ndarray)
        digest.update(np.ascontiguousarray(part).data if is_array else repr(part).encode())
    return digest.hexdigest()


@dataclass(frozen=True)
class Checkpoints:
    """The checkpoints in `folder`. With no folder, nothing is kept."""

    folder: Path | None = None
    shared: bool = False  # with other runs, such as those of a grid search

    def save(
        self, name: str, work: str, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> None:
        """Save a checkpoint. `work` is the fingerprint of all that the result depends on."""
        if self.folder:
            with write_faults(self.folder):
                self.folder.mkdir(exist_ok=True)
                if (self.folder / SUPERSEDED).exists():
                    self._remove(f"*{SUFFIX}", SUPERSEDED)
            path = self.folder / self._file_name(name, work)
            write_model(path, KIND, {**header, "work": work}, arrays)

    def load(self, name: str, work: str) -> Saved | None:
        """What was saved as `name`, if anything. It is an error if that was for other `work`."""
        if not self.folder or (self.folder / SUPERSEDED).exists():
            return None
        if not (path := self.folder / self._file_name(name, work)).exists():
            return None
        with open_model(path, KIND) as saved:
            matches = saved.header["work"] == work
        if not matches:
            raise InputError(
                f"{self.folder}: was left by a run with another corpus or other options: "
                "repeat that run, or remove the folder to start again"
            )
        return saved

    def supersede(self, superseded: bool = True) -> None:
        """Ignore what is saved, but remove it only once there is a new checkpoint to save."""
        if self.folder and self.folder.is_dir():
            with write_faults(self.folder):
                if superseded:
                    (self.folder / SUPERSEDED).touch()
                else:
                    self._remove(SUPERSEDED)

    def clear(self) -> None:
        """Remove our own files, and the folder if it holds nothing else."""
        if self.folder and self.folder.is_dir():
            self._remove(f"*{SUFFIX}", ".*.tmp", SUPERSEDED)
            with suppress(OSError):
                self.folder.rmdir()

    def _file_name(self, name: str, work: str) -> str:
        return name + f"-{work[:16]}" * self.shared + SUFFIX

    def _remove(self, *patterns: str) -> None:
        for pattern in patterns:
            for path in list(self.folder.glob(pattern)) if self.folder else ():
                path.unlink(missing_ok=True)
