"""What the probes found: a direction for each tag, and how well it sorts items."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats
from engine.model.space import ItemSpace


@dataclass(frozen=True, eq=False)
class Directions:
    """One row for each tag of the data set. A tag with too few scores to fit has an AUC of NaN."""

    vectors: Floats  # dₜ, of unit length
    sigma: Floats  # σₜ: the standard deviation of xᵢ · dₜ
    auc: Floats
    se: Floats
    cosine_to_means: Floats  # between dₜ and (mean of high scorers − mean of low scorers)
    slope: Floats  # estimate = intercept + slope · cos(xᵢ, dₜ)
    intercept: Floats

    @property
    def fitted(self) -> Bools:
        fitted: Bools = ~np.isnan(self.auc)
        return fitted

    @property
    def encoded(self) -> Bools:
        return self.auc - 2 * self.se > 0.5


@dataclass(frozen=True, eq=False)
class Dial:
    """A tag, a word or a person's examples, as something to steer by."""

    name: str
    space: ItemSpace
    direction: Floats
    sigma: float
    known: Floats  # each item's score; NaN where it is unknown
    slope: float
    intercept: float
    auc: float | None  # held out; None where there were too few examples to grade
    se: float | None
    from_examples: bool = False
    from_words: bool = False
    least: float = 0.0  # a title has the tag only above this score
    specific: bool = False  # no mood, but one thing that was asked for by name: notches are bolder
    guess: Floats | None = None  # where there is a better estimate than the direction's
    toward: str = ""  # the title that it leads to, if it is made from one

    @property
    def label(self) -> str:
        """Its name in a sentence, where a title keeps its capitals."""
        return f"like {self.toward}" if self.toward else self.name

    def opposite(self) -> "Dial":
        return replace(
            self,
            direction=-self.direction,
            known=1 - self.known,
            intercept=1 - self.intercept,
            least=0.0,
            guess=None if self.guess is None else 1 - self.guess,
        )

    @cached_property
    def projection(self) -> Floats:
        """xᵢ · d for every item."""
        return self.space.dots(self.direction)

    @cached_property
    def estimate(self) -> Floats:
        """The probe's guess at every item's score."""
        if self.guess is not None:
            return self.guess
        return np.clip(self.intercept + self.slope * self.projection / self.space.lengths, 0, 1)

    @cached_property
    def scores(self) -> Floats:
        """Known scores where there are some, and the estimate where there are none."""
        unknown = np.isnan(self.known)
        return np.where(unknown, self.estimate, self.known) if unknown.any() else self.known

    @property
    def table(self) -> Floats:
        """What a tag table would hold. A few examples are no table, so their estimate stands in."""
        return self.scores if self.from_examples else self.known
