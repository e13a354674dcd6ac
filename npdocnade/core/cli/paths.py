"""The parameters that name files, so that every command can check them before it works."""

from typing import Any, Literal

import click

from ..errors import InputError
from ..storage.atomic import check_writable

Kind = Literal["model", "page", "table", "vectors", "plot", "classes"]


class Input(click.types.StringParamType):
    """A file that the command reads. It may write over one that is `replaceable`."""

    def __init__(self, replaceable: bool = False) -> None:
        self.replaceable = replaceable


class Output(click.types.StringParamType):
    """A file of this `kind` that the command writes."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind


def check_paths(command: click.Command, values: dict[str, Any]) -> None:
    """Each output can be written, and would overwrite nothing in use."""
    given = [(param.type, values.get(param.name or "")) for param in command.params]
    in_use = [path for role, path in given if isinstance(role, Input) and not role.replaceable]
    if in_use.count("-") > 1:
        raise InputError("standard input can be read only once: put the other in a file")
    for role, path in given:
        if isinstance(role, Output) and path:
            check_writable(path, *in_use)
            in_use.append(path)
