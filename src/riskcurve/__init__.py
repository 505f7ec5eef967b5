"""Compare MLE, MAP and Bayes across sample sizes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from riskcurve.errors import InputError
from riskcurve.version import __version__

if TYPE_CHECKING:
    from riskcurve.api import Result, load, run

__all__ = ["InputError", "Result", "__version__", "load", "run"]


def __getattr__(name: str) -> Any:
    """Hydra is imported only on first use, so the mathematics can be used without it."""
    if name in __all__:
        return getattr(import_module("riskcurve.api"), name)
    raise AttributeError(f"module 'riskcurve' has no attribute '{name}'")
