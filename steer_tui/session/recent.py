"""Remembers the last few results."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """Keys are compared, not hashed: hashing a long history at every press would be felt."""

    def __init__(self, size: int) -> None:
        self._kept: deque[tuple[object, Value]] = deque(maxlen=size)

    def find(self, key: object) -> Value | None:
        for at, (kept, value) in enumerate(self._kept):
            if kept == key:
                del self._kept[at]
                return self.keep(kept, value)
        return None

    def keep(self, key: object, value: Value) -> Value:
        self._kept.appendleft((key, value))
        return value

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        found = self.find(key)
        return self.keep(key, make()) if found is None else found
