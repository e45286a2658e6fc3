"""The scores behind a limit that names no tag: `like alien>=0.1`, `heist|spies>=0.5`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.errors import SteerError
from engine.model.model import Model
from engine.ranking.dials import LIKE, DialFinder
from engine.words.vocabulary import meaning

EITHER = "|"


@dataclass(frozen=True)
class LimitScores:
    model: Model
    dials: DialFinder
    saved: Callable[[], list[str]]

    def __call__(self, name: str) -> Floats | None:
        """Of several dials, each title's highest score."""
        names = [part.strip() for part in name.split(EITHER)]
        if not all(map(self._is_written, names)):
            return None
        try:
            highest: Floats = np.fmax.reduce([self.dials.get(one).table for one in names])
        except SteerError:
            return None
        return highest

    def _is_written(self, name: str) -> bool:
        """The sentence model would find a sense in any slip, such as “yaer>=1990”."""
        tags = self.model.dataset.tags.row_of
        return bool(name.startswith(LIKE) or meaning(name, tags) or name in self.saved())
