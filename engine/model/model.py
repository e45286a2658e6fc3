"""The Model value: a data set, what predicts taste, the item space and the dials in it.

It never changes. What it works out at first use follows from its fields alone, so threads share it.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.arrays import Ints
from engine.data.dataset import Dataset
from engine.data.recipe import Recipe
from engine.errors import SteerError, unknown
from engine.model.dials import choose_dials, choose_watched
from engine.model.directions import Dial, Directions
from engine.model.ease import Ease
from engine.model.examples import ExampleDial, fit_examples
from engine.model.factors import Factors
from engine.model.placement import Placement
from engine.model.profiles import TagProfiles
from engine.model.space import ItemSpace

RENOWN: dict[object, float] = {1: 0.35, 2: 1, 3: 2.2, 4: 4.5}  # by the grade on a card


@dataclass(frozen=True, eq=False)
class Model:
    recipe: Recipe
    dataset: Dataset
    factors: Factors
    directions: Directions
    radius: float  # r: the median |u| of the training users
    profiles: TagProfiles | None = None  # None where an experiment has use for the factors alone
    ease: Ease | None = None  # None too where the factors come from elsewhere
    fixed_dials: tuple[str, ...] = ()  # for a model refitted on part of the data, to compare alike
    placement: Placement | None = None  # where the data set is a whole one
    _dials: dict[str, Dial] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def space(self) -> ItemSpace:
        return ItemSpace(self.factors.items, self.dataset.item_counts, self.dataset.n_rated)

    @cached_property
    def renown(self) -> Ints:
        """Each item's ratings. One that has none counts as the median does, or as its card says."""
        counts, start = self.dataset.item_counts.copy(), self.dataset.n_rated
        grades = self.dataset.catalogue.facts.get("renown", [])[start : len(counts)]
        counts[start:] = self.space.n0
        for row, grade in enumerate(grades, start):
            counts[row] = max(counts[row] * RENOWN.get(grade, 1), 1)
        return counts

    @cached_property
    def chosen_dials(self) -> list[str]:
        """Up to eight pool tags, best AUC first."""
        return choose_dials(self.dataset.tags, self.directions, self.recipe.pool)

    @cached_property
    def watched(self) -> str:
        """The tag shown beside every item."""
        stand_in = min(self.chosen_dials, key=self.recipe.is_adult)
        return choose_watched(self.dataset.tags, self.directions, self.recipe.watched, stand_in)

    @cached_property
    def reference_dials(self) -> list[str]:
        """The dials of the experiments: the watched tag, then the chosen ones."""
        return list(self.fixed_dials or dict.fromkeys([self.watched, *self.chosen_dials]))

    @cached_property
    def encoded_tags(self) -> list[str]:
        """Every tag that can be a dial, best AUC first."""
        by_auc = np.argsort(-self.directions.auc, kind="stable")
        return [self.dataset.tags.names[row] for row in by_auc[self.directions.encoded[by_auc]]]

    @cached_property
    def steerable_tags(self) -> list[str]:
        """A theme steers by its written scores, whether or not taste predicts it."""
        fitted, tags = self.directions.fitted, self.dataset.tags
        themes = (theme for theme in tags.themes if fitted[tags.row_of[theme]])
        return list(dict.fromkeys([*self.encoded_tags, self.watched, *themes]))

    @cached_property
    def pool(self) -> list[str]:
        """The recipe's pool, as far as the data has it; else the encoded tags."""
        present = [tag for tag in self.recipe.pool if tag in self.dataset.tags.row_of]
        return present or self.encoded_tags

    def described(self) -> dict[str, str]:
        taste = "the factors' own prediction"
        if ease := self.ease:
            taste = (
                f"EASE (λ = {ease.settings.regularization:g}, tags × {ease.settings.tag_weight:g})"
            )
            if len(ease.covered) < self.dataset.n_rated:
                taste += f" on the {len(ease.covered):,} most rated, ALS for the rest"
        return {"factors": self.factors.described(), "taste": f"{taste}, with familiarity"}

    def dial(self, source: str | ExampleDial) -> Dial:
        """The dial of a tag, or of a person's examples."""
        if not isinstance(source, str):
            return fit_examples(source, self.dataset, self.space)
        return self._dials.get(source) or self._dials.setdefault(source, self._tag_dial(source))

    def _tag_dial(self, tag: str) -> Dial:
        row, found = self.dataset.tags.row_of.get(tag), self.directions
        if row is None:
            raise unknown("dial", tag, dict.fromkeys([*self.pool, *self.steerable_tags]))
        if not found.fitted[row]:
            raise SteerError(
                f"Too few {self.recipe.nouns} have a score for “{tag}” to find its direction.",
                "`steer-tui dials --all` lists the tags that can be dials.",
            )
        return Dial(
            name=tag,
            space=self.space,
            direction=found.vectors[row],
            sigma=float(found.sigma[row]),
            known=self.dataset.tags.scores[row],
            slope=float(found.slope[row]),
            intercept=float(found.intercept[row]),
            auc=float(found.auc[row]),
            se=float(found.se[row]),
            specific=tag not in self.pool and tag not in self.reference_dials,
        )
