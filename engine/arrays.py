"""Names for array types, and the array idioms that several parts share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

TINY = 1e-12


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
