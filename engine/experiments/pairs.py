"""Pairs of users with nothing in common."""

import numpy as np

from engine.arrays import Ints, unit
from engine.model.model import Model


def opposed_pairs(model: Model, users: Ints, most: int, seed: int) -> Ints:
    """2 × pairs places in `users`, whose centroids are at cosine ≤ 0.

    Nobody is in two pairs, so that the pairs are independent and their standard errors honest.
    """
    random = np.random.default_rng(seed)
    tastes = unit(model.space.centroids(model.dataset.histories.take(users)))
    free = np.linalg.norm(tastes, axis=1) > 0
    pairs: list[tuple[int, int]] = []
    for first in random.permutation(len(users)).tolist():
        if len(pairs) == most:
            break
        if free[first] and len(partners := np.flatnonzero(free & (tastes @ tastes[first] <= 0))):
            pairs.append((first, int(random.choice(partners))))
            free[list(pairs[-1])] = False
    return np.array(pairs, np.intp).reshape(-1, 2).T
