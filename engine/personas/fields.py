"""Reads the fields of a saved file, which a person or another program may have edited."""

from contextlib import suppress
from math import isfinite
from typing import Any

from engine.checks import check_type, wrong_type
from engine.data.text import clean


def text_in(document: dict[str, Any], key: str, default: str) -> str:
    """Null, or no such field, is the default."""
    value = document.get(key)
    check_type(key, value, str | None)
    return default if value is None else clean(value)


def listed(name: str, value: object) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise wrong_type(name, value, "a list")
    return list(value)


def id_in(name: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise wrong_type(name, value, "an id, as text")
    return str(value)


def ids_in(name: str, value: object) -> tuple[str, ...]:
    return tuple(id_in(f"{name}[{at}]", one) for at, one in enumerate(listed(name, value)))


def stars_in(name: str, value: Any) -> float | None:
    if value is None:
        return None
    with suppress(OverflowError, TypeError, ValueError):
        if isfinite(stars := float(value)) and not isinstance(value, bool):
            return stars
    raise wrong_type(name, value, "a number, or null")
