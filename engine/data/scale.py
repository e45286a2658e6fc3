"""Finds the top of a scale of ratings or scores, and refuses what lies off it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.data.tables.table import Table

USUAL_TOPS = (1, 5, 10, 100)


@dataclass(frozen=True)
class Scale:
    limit: float  # a value above it is a mistake
    top: float  # what counts as full marks

    @classmethod
    def of(cls, highest: float, count_above: Callable[[float], int], stated: float | None) -> Self:
        """Ends at the `stated` top, else at the highest value.

        One stray 55 must not turn five stars into 0.45, so the limit is that of the smallest usual
        scale that holds nearly all of the values.
        """
        if stated:
            return cls(stated, stated)
        strays = count_above(0) // 100
        limit = next((top for top in USUAL_TOPS if count_above(top) <= strays), highest)
        return cls(limit, limit if highest <= 1 or 4 < highest <= 5 else highest)

    def complaint(self, key: str) -> tuple[str, str]:
        """Why a value is refused, and the remedy."""
        return f"is off a scale that ends at {self.limit:g}", f"Mend it, or set {key} in a recipe."


def top_of_scale(
    table: Table, columns: Mapping[int, Floats], stated: float | None, key: str
) -> float:
    def count_above(bar: float) -> int:
        return sum(int(np.count_nonzero(values > bar)) for values in columns.values())

    highest = max(float(np.fmax.reduce(values, initial=0)) for values in columns.values())
    scale = Scale.of(highest, count_above, stated)
    for column, values in columns.items():
        table.refuse(column, values, values > scale.limit, *scale.complaint(key))
    return scale.top
