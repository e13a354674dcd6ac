"""DocNADE topic models in plain NumPy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core import __version__

if TYPE_CHECKING:
    from .core.nn.gradcheck import check_gradients, check_layer
    from .estimator import DocNADE

__all__ = ["DocNADE", "__version__", "check_gradients", "check_layer"]

# These are imported on first use. scikit-learn takes a second, which `--help` and worker processes
# should not pay, and a command has to be ready for Ctrl-C before it imports NumPy.
_MODULES = {
    "DocNADE": ".estimator",
    "check_gradients": ".core.nn.gradcheck",
    "check_layer": ".core.nn.gradcheck",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
