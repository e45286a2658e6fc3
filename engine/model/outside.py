"""Factors from a model trained elsewhere, in the rows of a data set."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.embeddings.saved import read_model
from engine.data.embeddings.vectors import Vectors
from engine.data.ids import UNKNOWN
from engine.data.recipe import Embeddings
from engine.model.alignment import refuse_misaligned
from engine.model.factors import Factors, Settings
from engine.model.fold_in_settings import complete_settings


def outside_factors(source: Embeddings, dataset: Dataset, seed: int) -> Factors:
    saved = read_model(source)
    rows = saved.items.rows_for(dataset.catalogue.ids)[: dataset.n_items]
    refuse_misaligned(saved.items, rows, dataset.histories)
    items = saved.items.values[rows]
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
