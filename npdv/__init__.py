"""Document vectors from adapted language models, in plain NumPy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from npdocnade.common import __version__

if TYPE_CHECKING:
    from .estimator import DocumentVectors
    from .network.custom import CustomCell

__all__ = ["CustomCell", "DocumentVectors", "__version__"]

# These are imported on first use, for the reason given in npdocnade/__init__.py.
_MODULES = {"CustomCell": ".network.custom", "DocumentVectors": ".estimator"}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
