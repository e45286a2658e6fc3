"""The default taste: EASE over ratings and tags, with familiarity as far as a history is narrow."""

import numpy as np

from engine.arrays import NO_ITEM, TINY, Floats
from engine.model.profiles import TagProfiles
from engine.scoring.aversion import YEAR_WEIGHT, dislike, years_too_old
from engine.scoring.familiarity import Familiarity, familiarity
from engine.scoring.once import once_for_each
from engine.scoring.scorer import PLAUSIBLE, SURE, Als, Scorer, Taste, on_log_scale
from engine.scoring.users import UserBatch


class Ease(Scorer):
    """EASE where the model has it, and the factors for all that it does not cover."""

    def predict(self, users: UserBatch) -> Floats:
        ease, histories = users.model.ease, users.histories
        if ease is None:
            return Als().predict(users)
        people = range(len(users))
        scores = np.stack(
            [ease.predict(histories.items_of(n), histories.weights_of(n)) for n in people]
        )
        if len(ease.covered) == users.model.dataset.n_rated:
            return scores
        covered, by_factors = ease.place_of != NO_ITEM, Als().predict(users)
        for each in (scores, by_factors):  # on one scale: the best covered title scores 1
            each[histories.owners, histories.items] = 0
            each /= np.maximum(each[:, covered].max(1, keepdims=True), 1e-6)
        # EASE speaks for as much of a history as it knows.
        known = np.bincount(histories.owners, covered[histories.items], len(users))
        trust = (known / np.maximum(histories.lengths, 1)).astype(np.float32)[:, None] * covered
        blended: Floats = trust * scores + (1 - trust) * by_factors
        return blended

    def support(self, users: UserBatch, person: int, row: int) -> Floats:
        if ease := users.model.ease:
            own = users.histories
            shares = ease.contributions(own.items_of(person), row, own.weights_of(person))
            if shares.any():
                return shares
        return super().support(users, person, row)


class Hybrid(Scorer):
    """taste = the logarithm of another scorer's prediction + familiarity − aversion."""

    def __init__(self, predictor: Scorer) -> None:
        self._predictor = predictor

    def predict(self, users: UserBatch) -> Floats:
        return self.taste(users).scores

    def taste(self, users: UserBatch) -> Taste:
        """The narrower a history, the more it is likeness that makes a title plausible."""
        scores = on_log_scale(self._predictor.predict(users), users)
        plausibility, too_old = np.clip(scores / SURE, 0, 1), np.zeros(scores.shape, bool)
        for person in range(len(users)):
            history = users.histories.items_of(person)
            if found := familiarity(_profiles(users), history):
                scores[person] += found.bonus
                plausibility[person] += found.narrowness * (found.likeness - plausibility[person])
            if len(disliked := users.disliked(person)):
                scores[person] -= dislike(users.model, history, disliked)
            if (years := years_too_old(users.model, history)) is not None:
                scores[person] -= YEAR_WEIGHT * years
                too_old[person] = years > 0
        return Taste(scores, (plausibility >= PLAUSIBLE) & ~too_old, too_old)

    def support(self, users: UserBatch, person: int, row: int) -> Floats:
        """The prediction's part goes by its own shares, and familiarity's by likeness in tags."""
        history, profiles = users.histories.items_of(person), _profiles(users)
        predicted = self._predictor.support(users, person, row)
        if (found := _familiarity_of(users, person)) is None:
            return predicted
        on_ratings = _on_ratings(users, self._predictor)[person, row]
        alike = _shares(profiles.vectors[history] @ profiles.vectors[row])
        support: Floats = max(on_ratings, 0) * _shares(predicted) + found.bonus[row] * alike
        return support


@once_for_each
def _familiarity_of(users: UserBatch, person: int) -> Familiarity | None:
    return familiarity(_profiles(users), users.histories.items_of(person))


@once_for_each
def _on_ratings(users: UserBatch, predictor: Scorer) -> Floats:
    return on_log_scale(predictor.predict(users), users)


def _profiles(users: UserBatch) -> TagProfiles:
    assert users.model.profiles is not None, "this model was fitted without the hybrid"
    return users.model.profiles


def _shares(weights: Floats) -> Floats:
    positive = np.maximum(weights, 0)
    shares: Floats = positive / max(positive.sum(), TINY)
    return shares
