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


def best_first(scores: Floats, count: int) -> Ints:
    """The rows of up to `count` items. Ties go to the lower row, and −inf is never listed."""
    cut = max(len(scores) - count, 0)
    lowest = np.finfo(scores.dtype).min
    rows = (scores >= (max(np.partition(scores, cut)[cut], lowest) if cut else lowest)).nonzero()[0]
    lowered = -scores[rows]
    order = lowered.argsort()  # several times as fast as a stable sort, which only ties need
    if (lowered[order[1:]] == lowered[order[:-1]]).any():
        order = lowered.argsort(kind="stable")
    return rows[order[:count]]


def top_rows(scores: Floats, count: int) -> Ints:
    """`best_first` for each person. A list that runs out of items is padded with NO_ITEM."""
    lists = np.full((len(scores), count), NO_ITEM)
    for listed, row in zip(lists, scores, strict=True):
        best = best_first(row, count)
        listed[: len(best)] = best
    return lists


def listed_values(lists: Ints, values: Floats) -> Floats:
    """Each listed item's value, and NaN for padding."""
    return np.where(lists == NO_ITEM, np.nan, values[..., lists])
