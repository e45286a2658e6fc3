"""Attribute boosts: the ways to lift one person's candidates, and the list that each gives.

    boost = gain · max(0, Σ weight · (own tag and lowest turned tag) − Σ weight · held tag's excess)

A boost is never negative, and goes only to the list at rest and to titles that have the turned
tags. So no title without them can enter a list, such as to balance a mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.model.directions import Dial
from engine.scoring.once import once_for_each
from engine.steering.caps import Caps

SHOWN = 10  # the list that is calibrated
# The share of a boost that goes by the lowest turned tag. More dials need more to tell them apart.
AND_SHARE_OF_TWO, AND_SHARE_OF_MORE = 0.9, 0.6
FEWEST_LIFTED = (6, 20, 30)  # for two dials, three, and more: they need some to choose among
CAPPED_GAIN = 1.5  # of the tags against taste, in choosing among one author's titles
HOLD_MARGIN = 0.1  # a held tag's excess counts from this far on the other side of its mean
FINE_GAINS = np.geomspace(0.02, 60, 80, dtype=np.float32)  # for one dial alone
COARSE_GAINS = np.geomspace(0.04, 20, 28, dtype=np.float32)  # for each of many mixes of weights
MIXES = 16  # for each weight beyond the first
MOST_MIXES = 48
LEADS = 1e-4 * np.arange(SHOWN, 0, -1)  # of the listed titles, in order of taste, over the others


class Axis(NamedTuple):
    """A dial, and the way in which it is turned."""

    dial: Dial
    sign: int


@dataclass(frozen=True, eq=False)
class Candidates:
    """The titles that one person's list is chosen from, best first. The first ten are at rest."""

    rows: Ints
    taste: Floats
    use_known: bool
    caps: Caps | None = None
    fixed: int = 0  # so many of the first are in every list
    _tags: dict[Axis, Floats] = field(default_factory=dict)
    _high: dict[Axis, Bools] = field(default_factory=dict)

    def afresh(self) -> Self:
        """Without what it has looked up."""
        return replace(self, _tags={}, _high={})

    def tag(self, axis: Axis) -> Floats:
        """Each candidate's score, or 1 − its score for a dial that is turned down."""
        if axis not in self._tags:
            scores = _everywhere(axis.dial, self.use_known)[self.rows]
            self._tags[axis] = scores if axis.sign > 0 else 1 - scores
        return self._tags[axis]

    def have(self, axis: Axis) -> Bools:
        """More of the tag than the list at rest; and, turning up, than the average title."""
        tag = self.tag(axis)
        usual = _usual(axis.dial, self.use_known) if axis.sign > 0 else 0
        having: Bools = tag > max(tag[:SHOWN].mean(), usual) + 1e-6
        return having

    def lifted(self, axes: Sequence[Axis]) -> Ints:
        """The list at rest, and the titles with all the turned tags, or as many as can be had.

        With several dials, those are preferred that are also in each tag's top quartile. The bar
        comes down until there are enough, but never to a title with none of the tags.
        """
        if len(axes) == 1:
            having = self.have(*axes)
            having[:SHOWN] = True
            return self._within_caps(having.nonzero()[0], axes)
        having = np.array([self.have(axis) for axis in axes])
        grades = having.sum(0) * (len(axes) + 1)
        grades += (having & [self._in_top_quartile(axis) for axis in axes]).sum(0)
        grades[:SHOWN] = 0
        fewest = FEWEST_LIFTED[: len(axes) - 1][-1]
        bar = np.sort(grades)[-min(fewest, len(grades))]
        lifted = np.concatenate([np.arange(SHOWN), np.flatnonzero(grades >= max(bar, 1))])
        return self._within_caps(lifted, axes)

    def _within_caps(self, lifted: Ints, axes: Sequence[Axis]) -> Ints:
        """An author's free places go to the best for these dials, so no list can pass a cap."""
        if self.caps is None:
            return lifted
        merit = self.taste + CAPPED_GAIN * np.mean([self.tag(axis) for axis in axes], axis=0)
        merit[:SHOWN] = np.inf
        lifted = lifted[np.argsort(-merit[lifted], kind="stable")]
        return np.sort(lifted[self.caps.of(lifted).within()])

    def _in_top_quartile(self, axis: Axis) -> Bools:
        if axis not in self._high:
            scores = axis.sign * _everywhere(axis.dial, self.use_known)[self.rows]
            self._high[axis] = scores >= _top_quartile(*axis, self.use_known)
        return self._high[axis]


def _everywhere(dial: Dial, use_known: bool) -> Floats:
    return dial.scores if use_known else dial.estimate


@once_for_each
def _usual(dial: Dial, use_known: bool) -> float:
    usual: float = max(_everywhere(dial, use_known).mean(), dial.least)
    return usual


@once_for_each
def _top_quartile(dial: Dial, sign: int, use_known: bool) -> float:
    return float(np.quantile(sign * _everywhere(dial, use_known), 0.75))


class Outcomes(NamedTuple):
    """What several lists come to, with one place for each list on the last axis."""

    taste: Floats  # the mean
    rise: Floats  # for each axis, of its mean over that at rest
    drift: Floats  # the largest, either way, of a held tag's mean


class Boosts:
    """For one set of turned dials: every gain, under each of several mixes of the weights."""

    def __init__(self, candidates: Candidates, axes: Sequence[Axis], held: Sequence[Dial]) -> None:
        self.axes, self._taste, self.fixed = axes, candidates.taste, candidates.fixed
        self._tags = np.array([candidates.tag(axis) for axis in axes])
        self._held = np.array([candidates.tag(Axis(dial, 1)) for dial in held], np.float32)
        self._held = self._held.reshape(len(held), len(self._taste))
        self._lifted = candidates.lifted(axes)
        self._mixes = _mixes(len(axes), len(held))
        self._gains = FINE_GAINS if len(self._mixes) == 1 else COARSE_GAINS

        self._terms = _terms(self._tags[:, self._lifted])
        wanted = self._mixes[:, : len(axes)] @ self._terms
        penalty = self._mixes[:, len(axes) :] @ self._excess(wanted[0])
        self._boosts = np.maximum(wanted - penalty, 0)
        lists = np.sort(self._lists(self._boosts))
        # Many a gain gives the same list as the one before it.
        self._distinct = np.append(True, (lists[1:] != lists[:-1]).any(1)).nonzero()[0]
        self.lists: Ints = lists[self._distinct]  # of places among the candidates
        # A list's outcome is the sum of these columns over its titles.
        tags = np.concatenate([self._tags, self._held]).astype(float)
        centred = tags - tags[:, :SHOWN].mean(1, keepdims=True)
        self._parts = (np.concatenate([self._taste[None], centred]) / SHOWN).astype(np.float32)
        self.outcomes = self.measure(self.lists)

    @cached_property
    def listable(self) -> Ints:
        return np.flatnonzero(np.bincount(self.lists.ravel()))

    def measure(self, lists: Ints) -> Outcomes:
        return self._outcomes(self._parts.take(lists.T, 1).sum(1))

    def measure_swaps(self, listed: Ints, spare: Ints) -> Outcomes:
        """Of every list that has one of `spare` in place of one of `listed`, in that nesting."""
        own = self._parts[:, listed]
        without = own.sum(1, keepdims=True) - own
        sums = without[:, :, None] + self._parts.take(spare, 1)[:, None]
        return self._outcomes(sums.reshape(len(sums), -1))

    def by_axis(self, number: int, listed: Ints) -> Floats:
        """Axes × candidates: the boost behind one of `lists`, split among the dials.

        Where swaps have changed its list, those `listed` are raised until they lead.
        """
        mix, step = divmod(int(self._distinct[number]), len(self._gains))
        boost = np.zeros_like(self._taste)
        boost[self._lifted] = self._gains[step] * self._boosts[mix]
        scores = self._taste + boost
        listed = np.sort(listed)
        own, scores[listed] = scores[listed], -np.inf
        behind = scores.max() + LEADS - own
        boost[listed] += np.maximum(behind, 0)
        if len(self.axes) == 1:
            return boost[None]
        shares = np.full_like(self._tags, 1e-9)
        shares[:, self._lifted] += self._mixes[mix, : len(self.axes), None] * self._terms
        split: Floats = boost * (shares / shares.sum(0))
        return split

    def _outcomes(self, sums: Floats) -> Outcomes:
        held = 1 + len(self.axes)
        return Outcomes(sums[0], sums[1:held], np.abs(sums[held:]).max(0, initial=0))

    def _lists(self, boosts: Floats) -> Ints:
        """For each mix and then each gain, a row."""
        near = _contenders(boosts)
        places = self._lifted[near]
        lowered = -self._taste[places] - self._gains[:, None] * boosts[:, None, near]
        lists: Ints = places[lowered.reshape(-1, len(near)).argpartition(SHOWN - 1)[:, :SHOWN]]
        return lists

    def _excess(self, wanted: Floats) -> Floats:
        """How far each title lies on the side to which the turned dials would drag a held tag."""
        if not len(self._held):
            return self._held[:, self._lifted]
        rest = self._held[:, :SHOWN].mean(1, keepdims=True)
        dragged = self._held[:, self._lists(wanted[None])].mean((1, 2))[:, None] - rest
        beyond = np.where(dragged < 0, -1, 1) * (self._held[:, self._lifted] - rest)
        excess: Floats = np.maximum(beyond + HOLD_MARGIN, 0).astype(np.float32)
        return excess


def _terms(tags: Floats) -> Floats:
    """Axes × titles: what each dial would add, with a weight of 1."""
    if len(tags) == 1:
        return tags
    rest = tags[:, :SHOWN].mean(1, keepdims=True)
    best = np.partition(tags, -SHOWN, axis=1)[:, -SHOWN:].mean(1, keepdims=True)
    lowest = np.clip((tags - rest) / np.maximum(best - rest, 0.01), 0, 1).min(0)
    share = AND_SHARE_OF_TWO if len(tags) == 2 else AND_SHARE_OF_MORE
    terms: Floats = (1 - share) * tags / np.maximum(best, 0.01) + share * lowest
    return terms


def _contenders(boosts: Floats) -> Ints:
    """Of titles in order of taste, those that some mix and gain could list, and few others.

    A title with ten ahead of it in both taste and boost never gets there.
    """
    kept = np.arange(min(3 * SHOWN, boosts.shape[1]))
    start = len(kept)
    while start < boosts.shape[1]:
        (leading := boosts.take(kept, 1)).sort()
        ahead = (boosts[:, start : 4 * start] > leading[:, -SHOWN, None]).any(0)
        kept = np.concatenate([kept, start + np.flatnonzero(ahead)])
        start *= 4
    return kept


@cache
def _mixes(turned: int, held: int) -> Floats:
    """Mixes × weights. The turned dials' sum to 1; the first mix is even, and holds nothing."""
    count = min(MIXES * (turned + held - 1), MOST_MIXES) or 1
    # Each weight takes evenly spread values, in an order of its own (a Latin hypercube).
    random, spread = np.random.default_rng(0), np.linspace(-1, 1, count)
    levels = np.stack([random.permutation(spread) for _ in range(turned + held)], axis=1)
    levels[0, :turned], levels[0, turned:] = 0, -np.inf
    weights = 6.0**levels
    weights[:, :turned] /= weights[:, :turned].sum(1, keepdims=True)
    weights[:, turned:] *= 0.6
    return np.asarray(weights, np.float32)
