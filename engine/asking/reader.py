"""Reads requests against one catalogue."""

from collections.abc import Sequence

from engine.cache.build import Built
from engine.ranking.dials import DialFinder
from engine.results import Request


class Reader:
    def __init__(self, built: Built) -> None:
        self._tags = built.whole.steerable_tags

    def read(self, text: str, dials: DialFinder, within: Sequence[str]) -> Request:
        found, unused, notch = {}, [], 3
        for word in text.lower().replace(",", " ").split():
            if word in ("not", "no"):
                notch = -3
            elif word in self._tags:
                found[word], notch = notch, 3
            else:
                unused.append(word)
        notes = [f"Not used: {', '.join(unused)}."] if unused else []
        return Request(dials=found, unused=unused, notes=notes)

    def suggest(self, text: str, limit: int) -> list[str]:
        head, space, last = text.rpartition(" ")
        return [head + space + tag for tag in self._tags if tag.startswith(last.lower())][:limit]
