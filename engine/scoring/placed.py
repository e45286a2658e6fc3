"""Scores the items that have no ratings, so that they neither swamp a list nor vanish from it.

An item's affinity is the mean taste for its lenders. A mean is never as high as the best of what
it averages, so the affinity is not used as a score. Rated items get one too, as if they had no
ratings, and an unrated item then scores as the rated one does that stands at the same rank.
"""

import numpy as np

from engine.arrays import Floats, Ints
from engine.model.model import Model
from engine.scoring.scorer import KNEE, Scorer
from engine.scoring.users import UserBatch

LIKENESS_WEIGHT = 0.6  # of the cosine to the nearest titles of the history, against a taste of 1
NEAREST_SEEN = 3
MOST_COMPARED = 300  # of a history
# An unrated item's rank is multiplied by this, and by less as a history has more of its kind.
CAUTION, CAUTION_ALL_UNRATED = 1.0, 0.04
# Lenders say little about when a title was made, so its year is weighed apart.
SHORTEST_ERA, LONGEST_ERA = 3.0, 10.0  # in years; between them, the history's own spread
FAINTEST_ERA, ERA_POWER = 0.03, 0.7
WITHIN_ERA = 0.55  # of the history's densest year: all from there on fits fully
TOP_RANK, TOP_LEAD = 0.001, 4.0  # what may lie ahead of the best rated item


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


def _place(model: Model, scores: Floats, history: Ints) -> None:
    n_rated = model.dataset.n_rated
    unrated = float(np.mean(history >= n_rated))
    era = _era_fit(model.dataset.catalogue.year_array[: len(scores)], history)
    caution = (CAUTION + unrated * (CAUTION_ALL_UNRATED - CAUTION)) / era[n_rated:]
    scores[n_rated:] = _unrated_scores(model, scores, history, caution)
    if unrated:  # its lenders spoke for their own years, and not for the history's
        scores *= np.where(scores > 0, era ** (ERA_POWER * unrated**2), 1)


def _unrated_scores(model: Model, prediction: Floats, history: Ints, caution: Floats) -> Floats:
    assert model.placement
    n_rated, lenders = model.dataset.n_rated, model.placement.lenders
    rows = np.concatenate([lenders, np.arange(n_rated, len(prediction))])
    unseen = np.ones(len(prediction), bool)
    unseen[history] = False
    ladder = -np.sort(-prediction[:n_rated][unseen[:n_rated]])
    if not len(ladder):
        return prediction[n_rated:]

    affinity = _affinity(model, prediction / max(ladder[0], 1e-6), history, rows)
    ranks = np.empty(len(rows))
    ranks[np.argsort(np.where(unseen[rows], -affinity, np.inf))] = np.arange(1, len(rows) + 1)
    ranks = ranks[len(lenders) :] * len(lenders) / len(rows)

    ranks *= caution * model.space.n0 / model.renown[n_rated:]
    steps = np.log([TOP_RANK, *range(1, len(ladder) + 1)])
    heights = np.append(ladder[0] + (TOP_LEAD - 1) * abs(ladder[0]), ladder)
    # Past the last rank they stay in order, since a limit may leave nothing else.
    beyond = np.maximum(np.log(ranks) - steps[-1], 0) * 1e-3 * abs(ladder[0])
    scores: Floats = np.interp(np.log(ranks), steps, heights) - beyond
    return scores


def _affinity(model: Model, prediction: Floats, history: Ints, rows: Ints) -> Floats:
    assert model.placement and model.profiles
    placement, vectors = model.placement, model.profiles.vectors
    taste = np.arcsinh(np.minimum(prediction[placement.lenders], 1) / KNEE) / np.arcsinh(1 / KNEE)
    cosines = vectors[rows] @ vectors[history[:: len(history) // MOST_COMPARED + 1]].T
    nearest = min(NEAREST_SEEN, cosines.shape[1])
    likeness = np.partition(cosines, -nearest)[:, -nearest:].mean(1)
    borrowed = (taste[placement.nearest] * placement.shares).sum(1)
    affinity: Floats = borrowed + LIKENESS_WEIGHT * likeness
    return affinity


def _era_fit(years: Floats, history: Ints) -> Floats:
    """For each item, 0 to 1: how much of the history is from about its year."""
    seen, counts = np.unique(years[history][~np.isnan(years[history])], return_counts=True)
    if not len(seen):
        return np.ones(len(years))
    distinct, places = np.unique(years, return_inverse=True)
    era = np.clip(1.5 * np.nanstd(years[history]), SHORTEST_ERA, LONGEST_ERA)
    era *= 1 + 4 / len(history) ** 2  # a title or two say little about an era
    density = np.exp(-np.abs(np.append(distinct, seen)[:, None] - seen) / era) @ counts
    fit = density[: len(distinct)] / (WITHIN_ERA * density[len(distinct) :].max())
    return np.asarray(np.nan_to_num(np.clip(fit, FAINTEST_ERA, 1), nan=1)[places])
