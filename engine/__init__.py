"""A steerable recommender. The names here are public; the modules below them are not.

>>> import engine
>>> result = engine.load("films").recommend(persona="pixar", dials={"scary": 2})
"""

from typing import TYPE_CHECKING, Any

from engine.errors import SteerError
from engine.results import Explanation, Item, Recommendation, Related
from engine.version import __version__

if TYPE_CHECKING:
    from engine.recommender import Recommender, load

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
    """Imports NumPy only when a model is asked for, so that `--help` is instant."""
    if name in ("Recommender", "load"):
        from engine import recommender

        return getattr(recommender, name)
    raise AttributeError(f"module 'engine' has no attribute {name!r}")
