"""Names for array types, and the array idioms that several parts share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

TINY = 1e-12
NO_ITEM = -1


def unit(vectors: Floats) -> Floats:
    """Vectors of length one along the last axis; a zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Floats = vectors / np.maximum(lengths, TINY)
    return scaled


def known_mean(values: Floats, axis: int = -1) -> Floats:
    """The mean of the values that are not NaN; NaN, without a warning, where there are none."""
    known = ~np.isnan(values)
    count = known.sum(axis)
    return np.where(count > 0, np.where(known, values, 0).sum(axis) / np.maximum(count, 1), np.nan)


def top_rows(scores: Floats, count: int) -> Ints:
    """For each person, the best items first. Ties go to the lower row, and −inf is never listed.

    A list that runs out of items is padded with NO_ITEM.
    """
    lists = np.full((len(scores), count), NO_ITEM)
    cut = max(scores.shape[1] - count, 0)
    lowest = np.finfo(scores.dtype).min
    for person, row in enumerate(scores):
        rows = np.flatnonzero(row >= max(np.partition(row, cut)[cut], lowest))
        best = rows[np.argsort(-row[rows], kind="stable")[:count]]
        lists[person, : len(best)] = best
    return lists


def listed_values(lists: Ints, values: Floats) -> Floats:
    """Each listed item's value, and NaN for padding."""
    return np.where(lists == NO_ITEM, np.nan, values[..., lists])
