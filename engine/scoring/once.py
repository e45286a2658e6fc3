"""A cache that, unlike `lru_cache`, does not keep a model alive after its last user has let go."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def once_for_each(function: Function) -> Function:
    """Keeps each result for as long as the first argument lives. No result may refer to it."""
    kept = WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]]()

    @wraps(function)
    def cached(owner: Any, *further: Any) -> Any:
        results = kept.get(owner) or kept.setdefault(owner, {})
        if further not in results:
            results.setdefault(further, function(owner, *further))
        return results[further]

    return cast(Function, cached)
