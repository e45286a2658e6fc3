"""What every controller shares: score = taste + one push for each dial.

The sum is what makes a list depend on the notches alone, never on the order of the presses, and
what lets a score be split into parts that add up.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.model.directions import Dial
from engine.steering.audience import Audience
from engine.steering.shape import Shape, retrieve

MOST_NOTCHES = 5

Notches = Mapping[Dial, float]


@dataclass(frozen=True)
class Parts:
    taste: float
    popularity: float
    dials: dict[str, float]


class Controller(ABC):
    def __init__(self, audience: Audience, shape: Shape | None = None) -> None:
        self.audience = audience
        self.model = audience.model
        self.shape = shape or Shape()

    @abstractmethod
    def _taste(self) -> Floats:
        """People × items: a new array of the scores with every dial at rest, about 0 to 1."""

    @abstractmethod
    def _push(self, dial: Dial, notch: float) -> Floats:
        """What one dial adds to the scores: a row for each person, or one for all."""

    def _scale(self, notches: Notches) -> Floats | None:
        """A factor for each person that applies to taste and pushes alike."""
        return None

    @cached_property
    def taste(self) -> Floats:
        taste = self._taste()
        taste[self.audience.histories.lengths == 0] = self._taste_of_a_stranger
        self.audience.exclude_seen(taste)
        return taste

    def scores(self, notches: Notches) -> Floats:
        """People × items; −inf for what may not be listed."""
        total = self.taste.copy()
        for dial, notch in turned(notches):
            total += self._push(dial, notch)
        if (scale := self._scale(notches)) is not None:
            total *= scale[:, None]
        if self.shape.popularity:
            total += self.shape.popularity * self.model.space.popularity
        return total

    def rank(self, notches: Notches, top: int) -> Ints:
        """People × top rows, best first, padded with NO_ITEM."""
        return retrieve(self.model, self.scores(notches), top, self.shape)

    def parts(self, notches: Notches, person: int, row: int) -> Parts:
        """One score, split into what adds up to it."""
        scales = self._scale(notches)
        scale = 1.0 if scales is None else float(scales[person])
        pushes = {dial.name: self._push(dial, notch) for dial, notch in turned(notches)}
        return Parts(
            taste=scale * float(self.taste[person, row]),
            popularity=self.shape.popularity * float(self.model.space.popularity[row]),
            dials={
                name: scale * float(np.broadcast_to(push, self.taste.shape)[person, row])
                for name, push in pushes.items()
            },
        )

    def support(self, person: int, row: int) -> Floats:
        """How much each item of a person's history adds to their taste for one item."""
        return self.model.factors.contributions(self.audience.histories.items_of(person), row)

    def reach(self, dial: Dial, sign: int) -> Ints:
        """For each person, how many notches in this direction still have something to offer."""
        return np.full(len(self.audience), MOST_NOTCHES)

    @property
    def _taste_of_a_stranger(self) -> Floats:
        """With no history to go on, what most people have read comes first."""
        counts = self.model.space.counts
        return np.asarray(0.5 * np.log1p(counts) / np.log1p(counts.max()), np.float32)


def turned(notches: Notches) -> list[tuple[Dial, float]]:
    """The dials that are off zero, in a fixed order, so that even rounding is the same."""
    return sorted(((d, n) for d, n in notches.items() if n), key=lambda pair: pair[0].name)
