"""Calibrated steering: the model's own prediction, plus a lift solved for each person and dial.

    score = taste + Σ over dials of dose(notch) · (own tag + counterweights · the other dials' tags)

Nothing is fitted ahead of time, so any tag, and any dial from examples, steers at once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import TINY, Floats, Ints
from engine.model.dials import MOST_ALIKE
from engine.model.directions import Dial
from engine.steering import ladder
from engine.steering.audience import Audience
from engine.steering.baselines import predicted_taste
from engine.steering.controller import MOST_NOTCHES, Controller, Push
from engine.steering.holding import counterweights
from engine.steering.shape import Shape

KNEE = 0.05  # taste is logarithmic in the prediction down to this share of a person's best
HEAD_STARTS = {ladder.SHOWN: 0.02, ladder.GUARDED: 0.05}  # by the length of the list at rest
HELD_AT_NOTCH = 2
NEAR_HOME = 400  # items by taste on which counterweights are solved, besides the contenders


@dataclass(frozen=True, eq=False)
class _Solution:
    """One direction of one dial, for every person."""

    signals: Floats  # tags × items
    mixes: Floats  # people × tags: lift = mix @ signals
    doses: Floats  # people × notches 0…5; past a person's reach, the last dose repeats
    reach: Ints


class Calibrated(Controller):
    def __init__(
        self, audience: Audience, shape: Shape | None = None, *, use_known: bool = True
    ) -> None:
        """Without `use_known`, it steers by the directions' estimates alone."""
        super().__init__(audience, shape)
        self._use_known = use_known
        self._offered = [self.model.dial(name) for name in self.model.dial_names]
        self._solutions: dict[tuple[Dial, int], _Solution] = {}

    def reach(self, dial: Dial, sign: int) -> Ints:
        return self._solution(dial, sign).reach

    def _taste(self) -> Floats:
        """The prediction's order, on a scale that keeps a steered list close to home.

        On a logarithmic scale, no lift rescues a title that the person would hardly look at. The
        head start of the list at rest stops swaps that gain next to nothing.
        """
        predicted = predicted_taste(self.audience, self.shape)
        self.audience.exclude_seen(predicted)
        best = np.maximum(predicted.max(1, keepdims=True), TINY)
        taste: Floats = np.arcsinh(predicted / (KNEE * best)) / float(np.arcsinh(1 / KNEE))
        for length, head_start in HEAD_STARTS.items():
            cut = max(taste.shape[1] - length, 0)
            taste[taste >= np.partition(taste, cut, axis=1)[:, cut, None]] += head_start
        return taste

    def _push(self, dial: Dial, notch: float) -> Push:
        solution = self._solution(dial, 1 if notch > 0 else -1)
        whole, fraction = int(abs(notch)), abs(notch) % 1
        dose = solution.doses[:, whole]
        if fraction:
            dose = dose + float(fraction) * (solution.doses[:, whole + 1] - dose)
        return Push(solution.mixes * dose[:, None], solution.signals)

    def _solution(self, dial: Dial, sign: int) -> _Solution:
        if (dial, sign) not in self._solutions:
            signals, own = self._signals_for(dial)
            mixes = np.zeros((len(self.audience), len(signals)), np.float32)
            doses = np.zeros((len(self.audience), MOST_NOTCHES + 1), np.float32)
            reach = np.zeros(len(self.audience), int)
            for person, (order, taste) in enumerate(self._by_taste):
                mixes[person], rungs = _solve_person(taste, order, signals, own, sign)
                reach[person] = len(rungs)
                doses[person, 1:] = rungs.max(initial=0)
                doses[person, 1 : len(rungs) + 1] = rungs
            self._solutions[dial, sign] = _Solution(signals, mixes, doses, reach)
        return self._solutions[dial, sign]

    def _signals_for(self, dial: Dial) -> tuple[Floats, int]:
        """The scores of the dial and of those that it holds still, and which row is its own."""
        if dial in self._offered:
            return self._offered_signals, self._offered.index(dial)
        # An added dial cannot be asked to hold still a tag that means nearly the same.
        held = [d for d in self._offered if abs(d.direction @ dial.direction) < MOST_ALIKE]
        return self._stack([dial, *held]), 0

    def _stack(self, dials: list[Dial]) -> Floats:
        return np.stack([dial.scores if self._use_known else dial.estimate for dial in dials])

    @cached_property
    def _offered_signals(self) -> Floats:
        return self._stack(self._offered)

    @cached_property
    def _by_taste(self) -> list[tuple[Ints, Floats]]:
        """For each person, the rows that may be listed, best first, and their scores at rest."""
        ranked: list[tuple[Ints, Floats]] = []
        for scores in self.scores({}):
            order = np.argsort(-scores)[: np.count_nonzero(scores > -np.inf)]
            ranked.append((order, scores[order]))
        return ranked


def _solve_person(
    taste: Floats, order: Ints, signals: Floats, own_row: int, sign: int
) -> tuple[Floats, Floats]:
    """A mix of the signals, and the doses of its notches."""
    own = sign * signals[own_row].take(order)
    others = np.arange(len(signals)) != own_row
    plain = np.where(others, 0, sign).astype(np.float32)
    plain_doses = ladder.solve(taste, own, own)
    if not len(plain_doses):
        return plain, plain_doses

    pool = np.union1d(ladder.contenders(own), np.arange(min(NEAR_HOME, len(own))))
    dose = float(plain_doses[:HELD_AT_NOTCH][-1])
    weights = counterweights(taste[pool], own[pool], signals[:, order[pool]][others], dose)
    for strength in (1, 0.5):  # holding gives way before it costs the person a notch
        mix = plain.copy()
        mix[others] = strength * weights
        doses = ladder.solve(taste, (mix @ signals).take(order), own)
        if len(doses) >= len(plain_doses):
            return mix, doses
    return plain, plain_doses
