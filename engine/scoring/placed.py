"""Scores the items that have no ratings, so that they neither swamp a list nor vanish from it.

An item's affinity is the mean taste for its lenders. A mean is never as high as the best of what
it averages, so the affinity is not used as a score. Rated items get one too, as if they had no
ratings, and an unrated item then scores as the rated one does that stands at the same rank.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.model.model import Model
from engine.scoring.nearest import mean_of_nearest_three
from engine.scoring.once import once_for_each
from engine.scoring.scorer import KNEE, Scorer
from engine.scoring.users import UserBatch

LIKENESS_WEIGHT = 0.6  # of the cosine to the nearest titles of the history, against a taste of 1
MOST_COMPARED = 300  # of a history
# An unrated item's rank is multiplied by this, and by less as a history has more of its kind.
CAUTION, CAUTION_ALL_UNRATED = 1.0, 0.04
# Lenders say little about when a title was made, so its year is weighed apart.
SHORTEST_ERA, LONGEST_ERA = 3.0, 10.0  # in years; between them, the history's own spread
FAINTEST_ERA, ERA_POWER = 0.03, 0.7
WITHIN_ERA = 0.55  # of the history's densest year: all from there on fits fully
TOP_RANK, TOP_LEAD = 0.001, 4.0  # what may lie ahead of the best rated item


class _Layout(NamedTuple):
    """What is the same for every person."""

    rows: Ints  # the lenders, and then the unrated items
    vectors: Floats  # dimensions × rows
    nearest: Ints  # lenders of each × rows, as in Placement but turned
    shares: Floats
    steps: Floats  # the logarithm of each rank
    years: Floats  # the distinct ones
    year_places: Ints  # of each item among them


class Placed(Scorer):
    def __init__(self, predictor: Scorer) -> None:
        self._predictor = predictor

    def predict(self, users: UserBatch) -> Floats:
        model, scores = users.model, self._predictor.predict(users)
        if model.placement:
            for person, own in enumerate(scores):
                if len(history := users.histories.items_of(person)):
                    _place(model, own, history)
        return scores

    def support(self, users: UserBatch, person: int, row: int) -> Floats:
        model = users.model
        if row < model.dataset.n_rated:
            return self._predictor.support(users, person, row)
        assert model.profiles
        vectors = model.profiles.vectors
        alike: Floats = np.maximum(vectors[users.histories.items_of(person)] @ vectors[row], 0) ** 2
        return alike


@once_for_each
def _layout(model: Model) -> _Layout:
    assert model.placement and model.profiles
    dataset, placement = model.dataset, model.placement
    rows = np.concatenate([placement.lenders, np.arange(dataset.n_rated, dataset.n_items)])
    return _Layout(
        rows,
        np.ascontiguousarray(model.profiles.vectors[rows].T),
        np.ascontiguousarray(placement.nearest.T, np.intp),
        np.ascontiguousarray(placement.shares.T),
        np.log(np.append(TOP_RANK, np.arange(1, dataset.n_rated + 1))),
        *np.unique(dataset.catalogue.year_array[: dataset.n_items], return_inverse=True),
    )


def _place(model: Model, scores: Floats, history: Ints) -> None:
    n_rated, layout = model.dataset.n_rated, _layout(model)
    unrated = np.count_nonzero(history >= n_rated) / len(history)
    era = _era_fit(layout.years, layout.year_places[history])
    caution = CAUTION + unrated * (CAUTION_ALL_UNRATED - CAUTION)
    scores[n_rated:] = _unrated_scores(
        model, scores, history, caution / era[layout.year_places[n_rated:]]
    )
    if unrated:  # its lenders spoke for their own years, and not for the history's
        scores *= np.where(scores > 0, era[layout.year_places] ** (ERA_POWER * unrated**2), 1)


def _unrated_scores(model: Model, prediction: Floats, history: Ints, caution: Floats) -> Floats:
    assert model.placement
    n_rated, lenders, layout = model.dataset.n_rated, model.placement.lenders, _layout(model)
    unseen = np.ones(len(prediction), bool)
    unseen[history] = False
    ladder = np.sort(prediction[:n_rated][unseen[:n_rated]])[::-1]
    if not len(ladder):
        return prediction[n_rated:]

    affinity = _affinity(model, prediction / max(ladder[0], 1e-6), history)
    order = np.argsort(np.where(unseen[layout.rows], -affinity, np.inf))
    places = np.flatnonzero(order >= len(lenders))
    ranks = np.empty(len(places))
    ranks[order[places] - len(lenders)] = places + 1
    ranks = ranks * len(lenders) / len(order)

    ranks *= caution * model.space.n0 / model.renown[n_rated:]
    steps = layout.steps[: len(ladder) + 1]
    heights = np.append(ladder[0] + (TOP_LEAD - 1) * abs(ladder[0]), ladder)
    # Past the last rank they stay in order, since a limit may leave nothing else.
    beyond = np.maximum(np.log(ranks) - steps[-1], 0) * 1e-3 * abs(ladder[0])
    scores: Floats = np.interp(np.log(ranks), steps, heights) - beyond
    return scores


def _affinity(model: Model, prediction: Floats, history: Ints) -> Floats:
    assert model.placement and model.profiles
    lenders, layout = model.placement.lenders, _layout(model)
    taste = np.arcsinh(np.minimum(prediction[lenders], 1) / KNEE) / np.arcsinh(1 / KNEE)
    compared = model.profiles.vectors[history[:: len(history) // MOST_COMPARED + 1]]
    affinity: Floats = np.zeros(len(layout.rows))
    for nearest, shares in zip(layout.nearest, layout.shares, strict=True):
        affinity += taste.take(nearest, mode="wrap") * shares  # "wrap" skips a slow check
    affinity += LIKENESS_WEIGHT * mean_of_nearest_three(compared, layout.vectors)
    return affinity


def _era_fit(years: Floats, history: Ints) -> Floats:
    """For each of `years`, 0 to 1: how much of the history, as places in them, is from then."""
    length, history = len(history), history[~np.isnan(years[history])]
    if not len(history):
        return np.ones(len(years))
    counts = np.bincount(history)
    seen = np.flatnonzero(counts)
    era = min(max(1.5 * years[history].std(), SHORTEST_ERA), LONGEST_ERA)
    era *= 1 + 4 / length**2  # a title or two say little about an era
    density = np.exp(np.abs(years[:, None] - years[seen]) / -era) @ counts[seen]
    fit = np.clip(density / (WITHIN_ERA * density[seen].max()), FAINTEST_ERA, 1)
    return np.where(np.isnan(fit), 1, fit)
