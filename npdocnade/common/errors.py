"""The one error that users are meant to see."""

import importlib
import sys
from pathlib import Path
from types import ModuleType


class InputError(ValueError):
    """A fault that the user can fix. The message is one line that names the cause and the cure.

    Messages name a Python argument in backticks, as `n_topics`. A command shows its option there.
    """


def require(module: str, purpose: str, extra: str | None = None) -> ModuleType:
    """Import an optional `module`, or say what `purpose` needs and which `extra` brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise missing(module.partition(".")[0], purpose, extra) from error


def optional(module: str) -> ModuleType | None:
    """Import a `module` that the caller can do without. None means that it is not installed."""
    try:
        return importlib.import_module(module)
    except ImportError:
        return None


def missing(package: str, purpose: str, extra: str | None = None) -> InputError:
    """The error for a `package` that is not installed, with the way to install it."""
    if extra:
        cure = f'run pip install ".[{extra}]" in the npdocnade checkout'
    elif package == "gensim" and sys.version_info >= (3, 14):
        cure = "it does not run on this Python, so use Python 3.11, 3.12 or 3.13"
    else:
        cure = f"run pip install {package}"
    return InputError(f"{purpose} needs {package}: {cure}")


def write_error(path: str | Path, error: OSError) -> InputError:
    """The error that users see when `path` cannot be written."""
    cause = error.strerror or error
    return InputError(f"{path}: cannot be written ({cause}): fix that, or write elsewhere")
