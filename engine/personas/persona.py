"""A persona: a history, by the source's own ids, so that it outlives any model."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Entry:
    id: str
    stars: float | None = None  # scaled so that the best rating is 5


@dataclass(frozen=True)
class Persona:
    name: str  # what --persona takes
    title: str  # what a screen shows
    about: str = ""
    history: tuple[Entry, ...] = ()  # shapes the taste, and is never recommended
    unwanted: tuple[Entry, ...] = ()  # is never recommended, and shapes nothing

    def without(self, item_id: str) -> Self:
        return replace(
            self,
            history=tuple(entry for entry in self.history if entry.id != item_id),
            unwanted=tuple(entry for entry in self.unwanted if entry.id != item_id),
        )

    def having_seen(self, item_id: str) -> Self:
        if any(entry.id == item_id for entry in self.history):
            return self
        return replace(self.without(item_id), history=(*self.history, Entry(item_id)))

    def not_wanting(self, item_id: str) -> Self:
        rest = self.without(item_id)
        return replace(rest, unwanted=(*rest.unwanted, Entry(item_id)))
