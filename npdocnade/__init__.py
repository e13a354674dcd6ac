"""DocNADE topic models in plain NumPy."""

from typing import TYPE_CHECKING, Any

from .core.nn.gradcheck import check_gradients

if TYPE_CHECKING:
    from .estimator import DocNADE

__all__ = ["DocNADE", "check_gradients"]


def __getattr__(name: str) -> Any:
    # scikit-learn takes a second to import, which `--help` and worker processes should not pay.
    if name == "DocNADE":
        from .estimator import DocNADE

        return DocNADE
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
