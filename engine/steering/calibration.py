"""Step calibration: which of a person's possible lists each setting of the dials takes.

A setting's list must beat, on each turned dial, the list of the setting one press below it. So
every press counts, whatever else is turned, and a list still depends on the notches alone.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints, best_first
from engine.model.directions import Dial
from engine.steering.boosts import SHOWN, Axis, Boosts, Candidates
from engine.steering.controller import Notches
from engine.steering.goals import LEAST_RISE, Plan
from engine.steering.prices import priced_boosts
from engine.steering.swaps import improved_by_swaps

# The settings below one grow as the product of its notches, so more dials than this go by prices.
MOST_JOINT_DIALS = 4
MOST_FAMILIES_KEPT, MOST_CHOICES_KEPT = 32, 4_000

Setting = tuple[tuple[Axis, int], ...]  # the dials that are off zero, and by how many presses


class Choice(NamedTuple):
    listed: Ints  # places among the candidates
    axes: tuple[Axis, ...]
    boosts: Callable[[], Floats]  # axes × candidates; most choices are never asked for theirs


class Calibration:
    """What it keeps follows from the setting alone and never changes, so threads may share it."""

    def __init__(self, candidates: Candidates, held: Sequence[Dial]) -> None:
        self.candidates, self._held = candidates, held
        self._at_rest = Choice(np.arange(SHOWN), (), lambda: np.zeros((0, len(candidates.rows))))
        self._choices: dict[Setting, Choice] = {}
        self._families: dict[tuple[Axis, ...], tuple[Boosts, Plan]] = {}

    def boosts(self, notches: Notches) -> Floats:
        """Dials × candidates. A fractional notch lies between the whole ones on either side."""
        self._keep_within_bounds()
        dials = list(notches)
        total = np.zeros((len(dials), len(self.candidates.rows)), np.float32)
        for share, whole in _corners(notches):
            choice = self._choice(_setting(whole))
            for axis, boost in zip(choice.axes, choice.boosts(), strict=True):
                total[dials.index(axis.dial)] += share * boost
        return total

    def counts(self, notches: Mapping[Dial, int], dial: Dial) -> bool:
        """Whether the last press of `dial` moved the list's score on it."""
        self._keep_within_bounds()
        setting = _setting(notches)
        at = next(n for n, (axis, _) in enumerate(setting) if axis.dial is dial)
        now, before = self._choice(setting), self._choice(_one_press_less(setting, at))
        if now is before:
            return False
        tag = self.candidates.tag(setting[at][0])
        return bool(tag[now.listed].sum() - tag[before.listed].sum() > SHOWN * LEAST_RISE / 2)

    def _keep_within_bounds(self) -> None:
        if len(self._families) > MOST_FAMILIES_KEPT or len(self._choices) > MOST_CHOICES_KEPT:
            self._families, self._choices = {}, {}
            self.candidates = self.candidates.afresh()

    def _choice(self, setting: Setting) -> Choice:
        if not setting or len(self.candidates.rows) <= SHOWN:
            return self._at_rest
        if (choice := self._choices.get(setting)) is None:
            solve = self._by_prices if len(setting) > MOST_JOINT_DIALS else self._against_below
            choice = self._choices.setdefault(setting, solve(setting))
        return choice

    def _against_below(self, setting: Setting) -> Choice:
        axes, presses = zip(*setting, strict=True)
        boosts, plan = self._family(axes)
        below = [self._choice(_one_press_less(setting, at)) for at in range(len(axes))]
        standing = boosts.measure(np.array([choice.listed for choice in below]))
        goal = plan.goal(presses, standing.rise.diagonal())
        number, faults = goal.best(boosts.outcomes)

        def listing(listed: Ints) -> Choice:
            return Choice(listed, axes, partial(boosts.by_axis, number, listed))

        choice = listing(boosts.lists[number])
        if not faults:
            return choice
        stays, old_faults = goal.best(standing)
        if old_faults <= faults:  # rather than shuffle to no purpose, a list stays as it was
            choice, faults = below[stays], old_faults
        swapped, new_faults = improved_by_swaps(choice.listed, boosts, goal)
        return listing(swapped) if new_faults < faults else choice

    def _by_prices(self, setting: Setting) -> Choice:
        axes, presses = zip(*setting, strict=True)
        boosts = partial(priced_boosts, self.candidates, axes, presses, self._still_held(axes))
        return Choice(best_first(self.candidates.taste + boosts().sum(0), SHOWN), axes, boosts)

    def _family(self, axes: tuple[Axis, ...]) -> tuple[Boosts, Plan]:
        if (family := self._families.get(axes)) is None:
            boosts = Boosts(self.candidates, axes, self._still_held(axes))
            family = self._families.setdefault(axes, (boosts, Plan(boosts.outcomes, axes)))
        return family

    def _still_held(self, axes: tuple[Axis, ...]) -> list[Dial]:
        """Turning a dial lets go of it."""
        return [dial for dial in self._held if all(axis.dial is not dial for axis in axes)]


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
