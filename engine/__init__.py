"""A steerable recommender. The names here are public; the modules below them are not.

>>> import engine
>>> result = engine.load("films").recommend(persona="pixar", dials={"scary": 2})
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.errors import SteerError
from engine.version import __version__

if TYPE_CHECKING:
    from engine.recommender import Recommender, load
    from engine.results import Explanation, Item, Recommendation, Related

__all__ = [
    "Explanation",
    "Item",
    "Recommendation",
    "Recommender",
    "Related",
    "SteerError",
    "__version__",
    "load",
]


def __getattr__(name: str) -> Any:
    """Imports each name at first use, so that `--help` is instant."""
    if name in __all__:
        module = "recommender" if name in ("Recommender", "load") else "results"
        return getattr(import_module(f"engine.{module}"), name)
    raise AttributeError(f"module 'engine' has no attribute {name!r}")
