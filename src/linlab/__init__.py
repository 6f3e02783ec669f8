"""Linear classifiers with every step visible."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from linlab.support.errors import InputError

if TYPE_CHECKING:
    from linlab.api import fit, separability

__all__ = ["InputError", "fit", "separability"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `linlab --help` does not wait for NumPy.
    if name in __all__:
        return getattr(import_module("linlab.api"), name)
    raise AttributeError(f"module 'linlab' has no attribute {name!r}")
