"""At most so many titles by one author, or of one series."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Ints
from engine.data.dataset import Dataset

UNCAPPED = 10**9


class Caps(NamedTuple):
    """For each item."""

    groups: Ints  # from 0
    most: Ints  # of its group

    def of(self, rows: Ints) -> "Caps":
        return Caps(self.groups[rows], self.most[rows])

    def has_room(self, listed: Ints, others: Ints) -> Bools:
        """Which of `others` could join those `listed`."""
        taken = (self.groups[others][:, None] == self.groups[listed]).sum(1)
        room: Bools = taken < self.most[others]
        return room

    def within(self) -> Bools:
        """Taking the items in order, which of them find room."""
        order = np.argsort(self.groups, kind="stable")
        grouped = self.groups[order]
        earlier = np.empty(len(order), np.intp)
        earlier[order] = np.arange(len(order)) - np.searchsorted(grouped, grouped)
        return earlier < self.most


@lru_cache(maxsize=16)
def caps_of(dataset: Dataset, per_author: int | None, per_series: int | None) -> Caps | None:
    """A title counts for its author where authors are capped, and otherwise for its series."""
    if per_author is None and per_series is None:
        return None
    catalogue, numbers = dataset.catalogue, dict[tuple[str, object], int]()
    groups, most = np.zeros(dataset.n_items, np.intp), np.full(dataset.n_items, UNCAPPED)
    for row in range(dataset.n_items):
        if per_author and (author := catalogue.author(row)):
            groups[row] = numbers.setdefault(("author", author), len(numbers) + 1)
            most[row] = min(per_author, UNCAPPED)
        elif per_series and (series := catalogue.fact("series", row)):
            groups[row] = numbers.setdefault(("series", series), len(numbers) + 1)
            most[row] = min(per_series, UNCAPPED)
    return Caps(groups, most) if numbers else None
