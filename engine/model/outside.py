"""Factors from a model trained elsewhere, in the rows of a data set."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, unit
from engine.data.dataset import Dataset, Histories
from engine.data.embeddings.saved import read_model
from engine.data.embeddings.vectors import Vectors
from engine.data.ids import UNKNOWN
from engine.data.recipe import Embeddings
from engine.errors import SteerError
from engine.model.factors import Factors, Settings
from engine.model.fold_in_settings import complete_settings
from engine.model.holdout import split
from engine.model.space import ItemSpace

CHECKED_USERS = 1_000
LEAST_AGREEMENT = 0.65  # chance is 0.5


def outside_factors(source: Embeddings, dataset: Dataset, seed: int) -> Factors:
    saved = read_model(source)
    items = saved.items.values[saved.items.rows_for(dataset.catalogue.ids)[: dataset.n_items]]
    _refuse_scrambled(saved.items, items, dataset.histories)
    users = _by_user(saved.users, dataset.user_ids) if saved.users else None
    # YᵀY is taken over all of the model's items, as its trainer did, those left out here too.
    whole = Factors.of(Settings(items.shape[1], 0, seed, trainer="outside"), saved.items.values)
    factors = replace(whole, items=items, users=users)
    settings = complete_settings(factors, dataset.histories, saved.recorded | source.fold_in)
    return replace(factors, settings=settings)


def _by_user(users: Vectors, user_ids: list[str]) -> Floats:
    """NaN for a user with no factors, or with the zeros that stand for none."""
    rows = users.rows_for(user_ids)
    matched = int((rows != UNKNOWN).sum())
    if 2 * matched < min(len(users.ids), len(user_ids)):
        raise users.mismatch(user_ids, matched, "users")
    factors = users.values[rows]
    factors[(rows == UNKNOWN) | ~factors.any(1)] = np.nan
    return factors


def _refuse_scrambled(source: Vectors, items: Floats, histories: Histories) -> None:
    """Ids in the wrong order all match, so only the factors themselves can tell.

    In any model of taste, a part of someone's history lies nearer to the rest of it than a part
    of someone else's does.
    """
    parts = split(histories, seed=0, graded=CHECKED_USERS)
    people = np.random.default_rng(0).permutation(parts.graded_people())
    if len(people) < 2:
        return
    space = ItemSpace(items, histories.item_counts)
    rest, part = (
        unit(space.centroids(side.take(people))) for side in (parts.train, parts.held_out)
    )
    agreement = np.mean((rest * (part - np.roll(part, 1, axis=0))).sum(1) > 0)
    two_standard_errors = 1 / np.sqrt(len(people))
    if agreement + two_standard_errors < LEAST_AGREEMENT:
        raise SteerError(
            f"The factors in {source.path} do not line up with the ratings: they tell a user's own "
            f"items from a stranger's {agreement:.0%} of the time, and chance is 50%.",
            "Check that each id stands beside its own row, and is not a row number.",
        )
