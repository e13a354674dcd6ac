"""The parameters that name files, so that every command can check them before it works."""

import os
import sys
from contextlib import suppress
from typing import Any

import click

from ...io.reading.outputs import Kind, is_changed, model_maker, output_kind
from ...io.storage.atomic import check_writable, write_faults
from ...io.storage.tables import check_table_path
from ...io.storage.vectorfiles import check_vector_path
from ..errors import InputError
from ..figures import check_plot_path
from ..rules import as_tuple

DESCRIPTIONS = {
    "model": "a model",
    "coder": "a coder",
    "page": "a report",
    "table": "an unchanged table",
    "vectors": "a file of vectors",
    "plot": "a plot",
    "classes": "a list of word classes",
}
# For these kinds, the end of the name chooses the format.
NAME_CHECKS = {"table": check_table_path, "vectors": check_vector_path, "plot": check_plot_path}


class Input(click.types.StringParamType):
    """A file that the command reads. It may write over one that is `replaceable`."""

    def __init__(self, replaceable: bool = False) -> None:
        self.replaceable = replaceable


class CorpusPath(Input):
    """A corpus. The command gets it as a `CorpusReader`."""


class Output(click.types.StringParamType):
    """A file of this `kind` that the command writes."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind


def check_paths(command: click.Command, values: dict[str, Any]) -> None:
    """Check that each output can be written, and that writing it would lose nothing."""
    given = [(p, path) for p in command.params for path in as_tuple(values.get(p.name or ""))]
    for param, path in given:
        if isinstance(param.type, Output) and path == "":  # an unset shell variable
            raise InputError(f"the path for {param.opts[-1]} is empty: name a file")
    in_use = [path for p, path in given if isinstance(p.type, Input) and not p.type.replaceable]
    if in_use.count("-") > 1:
        raise InputError("standard input can be read only once: save one of the inputs as a file")
    for param, path in given:
        if isinstance(param.type, Output) and path:
            _check_output(path, param.type.kind, *in_use)
            if param.type.kind in NAME_CHECKS:
                NAME_CHECKS[param.type.kind](path)
            in_use.append(path)


def _check_output(path: str, kind: Kind, *inputs: str) -> None:
    """Refuse a `path` that cannot be written, is an input, or holds anything but a like output."""
    check_writable(path, *inputs)
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    if "-" in inputs and _is_standard_input(path):
        raise InputError(f"{path}: is also an input and would be lost: write elsewhere")
    program = click.get_current_context().find_root().command.name
    with write_faults(path):
        if output_kind(path) != kind or (kind == "model" and model_maker(path) != program):
            raise InputError(
                f"{path}: exists, and is not {DESCRIPTIONS[kind]} from {program}: "
                "write elsewhere, or remove it first"
            )
        if is_changed(path, kind):
            raise InputError(
                f"{path}: may hold your work, since it does not look as it was written: "
                "write elsewhere, or remove it first"
            )


def _is_standard_input(path: str) -> bool:
    with suppress(OSError):  # standard input may have no descriptor
        return os.path.samestat(os.fstat(sys.stdin.fileno()), os.stat(path))
    return False
