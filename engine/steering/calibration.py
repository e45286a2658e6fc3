"""Step calibration: which of a person's possible lists each setting of the dials takes.

A setting's list must beat, on each turned dial, the list of the setting one press below it. So
every press counts, whatever else is turned, and a list still depends on the notches alone. Of the
lists that do, it is the one with the most taste that comes up to each dial's planned step.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.model.directions import Dial
from engine.steering.boosts import SHOWN, Axis, Boosts, Candidates, Outcomes
from engine.steering.controller import MOST_NOTCHES, Notches

# A notch is a fifth of the room, within these bounds; and never takes more of it than this share.
SMALLEST_STEP, BOLDEST_STEP = 0.052, 0.08
SHARE_OF_ROOM = np.array([0, 0.35, 0.62, 0.85, 0.94, 0.99])
LEAST_RISE = 0.002  # of the mean, for a press to count
MOST_DRIFT, SMALL_DRIFT = 0.15, 0.012  # of a held tag: as a share of the rise, or in any case
# The settings below one grow as the product of its notches, so past this many dials they are not
# solved. Each notch then sets a price on its tag's mean: a higher price never lowers it.
MOST_EXACT_DIALS = 4
PRICES = np.array([0, 0.6, 1.3, 2.6, 5, 10])

Setting = tuple[tuple[Axis, int], ...]  # the dials that are off zero, and by how many presses


class Choice(NamedTuple):
    boosts: Boosts | None  # None at rest
    number: int
    listed: Ints  # places among the candidates


class Calibration:
    def __init__(self, candidates: Candidates, held: Sequence[Dial]) -> None:
        self.candidates, self._held = candidates, held
        self._choices: dict[Setting, Choice] = {(): Choice(None, 0, np.arange(SHOWN))}
        self._families: dict[tuple[Axis, ...], tuple[Boosts, Floats]] = {}

    def boosts(self, notches: Notches) -> Floats:
        """Dials × candidates. A fractional notch lies between the whole ones on either side."""
        dials = list(notches)
        total = np.zeros((len(dials), len(self.candidates.rows)), np.float32)
        for share, whole in _corners(notches):
            choice = self._choice(_setting(whole))
            if choice.boosts:
                rows = [dials.index(axis.dial) for axis in choice.boosts.axes]
                total[rows] += share * choice.boosts.by_axis(choice.number)
        return total

    def counts(self, notches: Mapping[Dial, int], dial: Dial) -> bool:
        """Whether the last press of `dial` moved the list's score on it."""
        setting = _setting(notches)
        at = next(n for n, (axis, _) in enumerate(setting) if axis.dial is dial)
        now, before = self._choice(setting), self._choice(_one_press_less(setting, at))
        if now is before:
            return False
        tag = self.candidates.tag(setting[at][0])
        return bool(tag[now.listed].mean() - tag[before.listed].mean() > LEAST_RISE / 2)

    def _choice(self, setting: Setting) -> Choice:
        if len(self.candidates.rows) <= SHOWN:
            setting = ()
        if setting not in self._choices:
            self._choices[setting] = self._solved(setting)
        return self._choices[setting]

    def _solved(self, setting: Setting) -> Choice:
        axes, presses = zip(*setting, strict=True)
        boosts, plans = self._family(axes)
        if len(axes) > MOST_EXACT_DIALS:
            taste, rise, _ = boosts.outcomes
            merit = np.where(_holds(boosts.outcomes), taste + PRICES[list(presses)] @ rise, -np.inf)
            return _best(boosts, merit) if merit.max() > -np.inf else self._choices[()]

        below = [self._choice(_one_press_less(setting, at)) for at in range(len(axes))]
        standing = boosts.measure(np.stack([choice.listed for choice in below]))
        floors, each = standing.rise.diagonal(), np.arange(len(axes))
        planned = plans[each, presses]
        # Where another dial has carried this tag past its plan, a press still takes half a step.
        wanted = np.maximum(planned, floors + (planned - plans[each, np.subtract(presses, 1)]) / 2)
        tiers, merit = _graded(boosts.outcomes, floors, wanted)
        if tiers.max() < 0:  # rather than shuffle to no purpose, a list stays as it was
            old_tiers, old_merit = _graded(standing, floors, wanted)
            if old_tiers.max() >= tiers.max():
                return below[
                    int(np.argmax(np.where(old_tiers == old_tiers.max(), old_merit, -np.inf)))
                ]
        return _best(boosts, np.where(tiers == tiers.max(), merit, -np.inf))

    def _family(self, axes: tuple[Axis, ...]) -> tuple[Boosts, Floats]:
        if axes not in self._families:
            boosts = Boosts(self.candidates, axes, self._held)
            self._families[axes] = boosts, _plans(boosts.outcomes)
        return self._families[axes]


def _plans(outcomes: Outcomes) -> Floats:
    """Axes × notches: the rise to aim for. The room is what all the dials can have at once."""
    rise = outcomes.rise * _holds(outcomes)
    shares = rise / np.maximum(rise.max(1, keepdims=True), LEAST_RISE)
    room = np.maximum(rise[:, (shares.min(0) + 0.01 * shares.sum(0)).argmax(), None], 0)
    steps = np.clip(room / MOST_NOTCHES, SMALLEST_STEP, BOLDEST_STEP) * np.arange(MOST_NOTCHES + 1)
    plans: Floats = np.minimum(steps, SHARE_OF_ROOM * room)
    return plans


def _holds(outcomes: Outcomes) -> Bools:
    held: Bools = outcomes.drift <= np.maximum(MOST_DRIFT * outcomes.rise.max(0), SMALL_DRIFT)
    return held


def _graded(outcomes: Outcomes, floors: Floats, wanted: Floats) -> tuple[Ints, Floats]:
    """Each list's tier, and its merit within it. Tier 0 has every press count.

    A hold that gives way is worse than a score that falls, and that than any number that stall.
    """
    gained = outcomes.rise - floors[:, None]
    tiers = -(gained < LEAST_RISE).sum(0) - 10 * (gained < -1e-6).sum(0) - 100 * ~_holds(outcomes)
    short = np.maximum(wanted[:, None] - outcomes.rise, 0).sum(0)
    return tiers, outcomes.taste - 100 * short - 3 * outcomes.drift


def _best(boosts: Boosts, merit: Floats) -> Choice:
    """Of equals, the first: that is the one with the least gain."""
    number = int(np.argmax(merit >= merit.max() - 1e-5))
    return Choice(boosts, number, boosts.lists[number])


def _setting(notches: Mapping[Dial, int]) -> Setting:
    return tuple((Axis(d, 1 if n > 0 else -1), abs(n)) for d, n in notches.items() if n)


def _one_press_less(setting: Setting, at: int) -> Setting:
    axis, presses = setting[at]
    return (*setting[:at], *[(axis, presses - 1)] * (presses > 1), *setting[at + 1 :])


def _corners(notches: Notches) -> list[tuple[float, dict[Dial, int]]]:
    """Whole settings and their shares, which average to `notches` (Freudenthal's simplex)."""
    levels = sorted({abs(notch) % 1 for notch in notches.values()} | {0.0, 1.0})
    return [
        (
            high - low,
            {d: ceil(abs(n) - low - 1e-9) * (1 if n > 0 else -1) for d, n in notches.items()},
        )
        for low, high in pairwise(levels)
    ]
