"""Finds the top of a scale of ratings or scores, and refuses what lies off it."""

from collections.abc import Mapping

import numpy as np

from engine.arrays import Floats
from engine.data.tables.table import Table

USUAL_TOPS = (1, 5, 10, 100)


def top_of_scale(
    table: Table, columns: Mapping[int, Floats], stated: float | None, key: str
) -> float:
    """The `stated` top, else the highest value. One stray 55 must not turn five stars into 0.45."""
    highest = max(float(np.fmax.reduce(values, initial=0)) for values in columns.values())
    limit = stated or _plausible_top(columns, highest)
    for column, values in columns.items():
        remedy = f"Mend it, or set {key} in a recipe."
        table.refuse(
            column, values, values > limit, f"is off a scale that ends at {limit:g}", remedy
        )
    return stated or (limit if highest <= 1 or 4 < highest <= 5 else highest)


def _plausible_top(columns: Mapping[int, Floats], highest: float) -> float:
    """The smallest usual scale that holds nearly all of the values."""
    positive = sum(np.count_nonzero(values > 0) for values in columns.values())
    for top in USUAL_TOPS:
        above = sum(np.count_nonzero(values > top) for values in columns.values())
        if above <= positive // 100:
            return top
    return highest
