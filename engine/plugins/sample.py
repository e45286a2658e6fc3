"""A small generated model for the contract tests. Its users' tastes lie along its tags."""

from functools import cache
from pathlib import Path

import numpy as np

from engine.arrays import unit
from engine.data.dataset import Catalogue, Dataset, Histories, TagScores
from engine.data.recipe import Recipe
from engine.model.fit import fit
from engine.model.holdout import split
from engine.model.model import Model
from engine.model.options import BuildOptions

TAGS = ("scary", "funny", "sad", "epic")
USERS, ITEMS, RATED = 300, 200, 30


@cache
def sample_model() -> tuple[Model, Histories]:
    """The model, and what it never saw of each user. Every seventh item has no scary score."""
    random = np.random.default_rng(0)
    traits = random.standard_normal((ITEMS, len(TAGS)))
    liking = 2 * random.standard_normal((USERS, len(TAGS))) @ unit(traits).T
    rated = np.argsort(-(liking + random.gumbel(size=liking.shape)))[:, :RATED]
    stars = random.integers(1, 6, rated.shape).tolist()
    people = (dict(zip(*own, strict=True)) for own in zip(rated.tolist(), stars, strict=True))
    parts = split(Histories.of(people, ITEMS), seed=0)
    scores = (1 / (1 + np.exp(-1.5 * traits.T))).astype(np.float32)
    scores[0, ::7] = np.nan
    ids = [f"{row:03}" for row in range(ITEMS)]
    none: list[list[str]] = [[] for _ in ids]
    catalogue = Catalogue(ids, ids, none, [None] * ITEMS, none, none, none)
    users = [f"{user:03}" for user in range(USERS)]
    dataset = Dataset(catalogue, users, parts.train, TagScores(list(TAGS), scores), {})
    recipe = Recipe(
        name="sample",
        spec="sample",
        path=Path(),
        source="own",
        id_space="sample",
        pool=TAGS,
        factors=8,
        regularization=10,
        ease_regularization=50,
        tag_weight=5,
    )
    return fit(dataset, recipe, BuildOptions()), parts.held_out
