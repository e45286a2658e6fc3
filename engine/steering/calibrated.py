"""Calibrated steering: taste, plus a boost that is solved for each person and setting of the dials.

This is the controller. `boosts.py` says which lists there are to choose from, `goals.py` what a
setting asks of its list, and `calibration.py` which list each setting takes. Nothing is fitted
ahead of time, so any dial steers at once.
"""

from collections.abc import Sequence
from functools import cached_property
from math import ceil, copysign

import numpy as np

from engine.arrays import Bools, Floats, Ints, best_first
from engine.model.directions import Dial
from engine.scoring.scorer import Taste
from engine.scoring.users import UserBatch
from engine.steering.boosts import SHOWN, Candidates
from engine.steering.calibration import Calibration
from engine.steering.controller import Controller, Notches, turned
from engine.steering.options import RerankOptions
from engine.steering.retrieval import best_within

MOST_CANDIDATES = 2_000
FEWEST_CANDIDATES = 40  # where a limit has shut out most of what is plausible
FURTHEST_BEHIND = 0.6  # in taste; from further behind the list at rest, it is another kind of title


class Calibrated(Controller):
    can_hold = True

    def __init__(
        self,
        users: UserBatch,
        options: RerankOptions | None = None,
        held: Sequence[Dial] = (),
        *,
        use_known: bool = True,
    ) -> None:
        """Without `use_known`, it steers by the directions' estimates alone."""
        super().__init__(users, options, held)
        self._use_known = use_known

    def has_run_out(self, notches: Notches, dial: Dial) -> Bools:
        whole = {d: int(copysign(ceil(abs(n)), n)) for d, n in turned(notches).items()}
        return np.array([not each.counts(whole, dial) for each in self._calibrations])

    def _taste(self) -> Floats:
        return self._predicted.scores

    def _boosts(self, notches: Notches) -> dict[Dial, Floats]:
        boosts = np.zeros((len(notches), *self.taste.shape), np.float32)
        for person, calibration in enumerate(self._calibrations):
            for everywhere, own in zip(boosts[:, person], calibration.boosts(notches), strict=True):
                everywhere[calibration.candidates.rows] = own
        return dict(zip(notches, boosts, strict=True))

    @cached_property
    def _calibrations(self) -> list[Calibration]:
        return [Calibration(own, self.held) for own in self._candidates]

    @cached_property
    def _predicted(self) -> Taste:
        return self.scorer.taste(self.users)

    @cached_property
    def _candidates(self) -> list[Candidates]:
        """For each person: the list at rest, and then the plausible titles, best first."""
        found = []
        strangers = self.users.histories.lengths == 0
        for person, scores in enumerate(self.scores({})):
            plausible = self._predicted.plausible[person] | strangers[person] | self.users.chosen
            rest = best_within(self.caps, scores, SHOWN)
            if self.users.allowed is not None and len(rest):
                left = np.count_nonzero(plausible & self.users.allowed)
                if left < min(FEWEST_CANDIDATES, plausible.sum() / 2):
                    plausible[self._stand_ins(person, scores, rest)] = True
            plausible[rest] = False
            others = plausible.nonzero()[0]
            if len(others):
                others = others[best_first(scores[others], MOST_CANDIDATES - SHOWN)]
            if self.caps:  # one whose author or series is full at rest stays out
                others = others[self.caps.has_room(rest, others)]
            rows = np.concatenate([rest, others])
            caps = self.caps and self.caps.of(rows)
            found.append(Candidates(rows, scores[rows], self._use_known, caps))
        return found

    def _stand_ins(self, person: int, scores: Floats, rest: Ints) -> Ints:
        """The next best within a limit. None is too old, unless the limit leaves little else."""
        best = best_within(self.caps, scores, FEWEST_CANDIDATES)
        near = scores[best] > scores[rest].mean() - FURTHEST_BEHIND
        suits = ~self._predicted.too_old[person] & (scores > -np.inf)
        return np.compress(near & (suits[best] | (suits.sum() < SHOWN)), best)
