"""The one error that users are meant to see."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """A fault that the user can mend. The message is one line that names the cause and the cure.

    Messages name a Python argument in backticks, as `n_topics`. A command shows its option there.
    """


def require(module: str, purpose: str, extra: str | None = None) -> ModuleType:
    """Import an optional `module`, or say what `purpose` needs and which `extra` brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        cure = (
            f'run pip install ".[{extra}]" in the npdocnade checkout'
            if extra
            else f"run pip install {package} (gensim needs Python 3.13 or older)"
        )
        raise InputError(f"{purpose} needs {package}: {cure}") from error
