"""A dial made from a few titles that are like something, and a few that are not."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import TINY, Floats, Ints, unit
from engine.checks import check_type
from engine.data.dataset import Dataset
from engine.errors import SteerError
from engine.model.directions import Dial
from engine.model.probes import auc_se
from engine.model.space import ItemSpace

FEWEST_TO_GRADE = 4  # on each side


@dataclass(frozen=True)
class ExampleDial:
    name: str
    like: tuple[str, ...]  # item ids
    unlike: tuple[str, ...]
    words: str = ""  # a phrase, in place of examples

    @property
    def item_ids(self) -> list[str]:
        return [*self.like, *self.unlike]

    def with_ids(self, others: Mapping[str, str]) -> Self:
        """With `others` in place of some of its ids."""
        check_type("others", others, Mapping)
        like, unlike = (tuple(others.get(i, i) for i in side) for side in (self.like, self.unlike))
        return replace(self, like=like, unlike=unlike)


def fit_examples(examples: ExampleDial, dataset: Dataset, space: ItemSpace) -> Dial:
    """The direction from the unlike examples' mean to the like examples' mean."""
    like, unlike = dataset.modelled_rows(examples.like), dataset.modelled_rows(examples.unlike)
    if not len(like) or not len(unlike):
        raise SteerError(
            f"The dial “{examples.name}” needs a title like it and one unlike it in this model.",
            "Pick at least one on each side.",
        )
    if set(examples.like) & set(examples.unlike):
        raise SteerError("A title is on both sides of the dial.", "Keep it on one.")
    high, low = space.unit_vectors(like), space.unit_vectors(unlike)
    direction = unit(high.mean(0) - low.mean(0))
    projection = space.dots(direction)
    # The examples sit far out on their own direction, so the catalogue sets the 0–1 scale.
    bottom, top = np.quantile(projection / space.lengths, [0.01, 0.99]).tolist()
    slope = 1 / max(top - bottom, TINY)
    area, se = _held_out_auc(high, low)
    return Dial(
        name=examples.name,
        space=space,
        direction=direction,
        sigma=float(projection.std()),
        known=_known_scores(like, unlike, dataset.n_items),
        slope=slope,
        intercept=-bottom * slope,
        auc=area,
        se=se,
        from_examples=True,
    )


def _known_scores(like: Ints, unlike: Ints, n_items: int) -> Floats:
    known = np.full(n_items, np.nan, np.float32)
    known[like], known[unlike] = 1, 0
    return known


def _held_out_auc(high: Floats, low: Floats) -> tuple[float | None, float | None]:
    """Leaves out each (like, unlike) pair in turn, and asks the rest to put it in order."""
    if min(len(high), len(low)) < FEWEST_TO_GRADE:
        return None, None
    other_high = (high.sum(0) - high) / (len(high) - 1)
    other_low = (low.sum(0) - low) / (len(low) - 1)
    margins = ((other_high[:, None] - other_low) * (high[:, None] - low)).sum(-1)
    area = float((np.sign(margins) + 1).mean() / 2)
    # A perfect score on a handful is not certainty: the SE is taken a little nearer to chance.
    count = len(high) + len(low)
    return area, auc_se((area * count + 1) / (count + 2), len(high), len(low))
