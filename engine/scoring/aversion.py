"""What a history speaks against: titles like those rated low, and titles for a far older age."""

import numpy as np

from engine.arrays import TINY, Floats, Ints
from engine.model.likeness import likeness
from engine.model.model import Model

DISLIKE_WEIGHT = 0.8  # against a best prediction of 1
ALIKE_FROM = 0.25
MOST_COMPARED = 150  # of the titles on each side
AGE_QUANTILE, AGE_MARGIN = 0.9, 4  # years past nearly all of the history that still suit it
YEAR_WEIGHT = 0.15


def dislike(model: Model, history: Ints, disliked: Ints) -> Floats:
    """For each item, as far as it is nearer to a disliked title than to any of the history."""

    def nearest(rows: Ints) -> Floats:
        alike = likeness(model, rows[:: len(rows) // MOST_COMPARED + 1]).max(1, initial=0)
        return np.asarray(np.maximum(alike - ALIKE_FROM, 0) / (1 - ALIKE_FROM))

    against, in_favour = nearest(disliked), nearest(history)
    penalty: Floats = DISLIKE_WEIGHT * against**2 / np.maximum(against + in_favour, TINY)
    return penalty


def years_too_old(model: Model, history: Ints) -> Floats | None:
    """For each item, by how much the age that it suits lies beyond the history's."""
    ages = model.dataset.catalogue.ages
    if ages is None or 2 * len(known := ages[history][~np.isnan(ages[history])]) <= len(history):
        return None
    oldest = np.sort(known)[round(AGE_QUANTILE * (len(known) - 1))] + AGE_MARGIN
    excess: Floats = np.fmax(ages[: model.dataset.n_items] - oldest, 0)
    return excess
