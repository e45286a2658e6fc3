"""Calibrated steering: the model's own prediction, plus a lift solved for each person and dial.

    score = taste + Σ over dials of dose(notch) · lift,  lift = own tag + counterweights

Nothing is fitted ahead of time, so any tag, and any dial from examples, steers at once.
"""

from functools import cached_property

import numpy as np

from engine.arrays import TINY, Floats, Ints
from engine.model.dials import MOST_ALIKE
from engine.model.directions import Dial
from engine.steering import ladder
from engine.steering.audience import Audience
from engine.steering.baselines import predicted_taste
from engine.steering.controller import MOST_NOTCHES, Controller
from engine.steering.holding import counterweights, gate
from engine.steering.shape import Shape

KNEE = 0.05  # taste is logarithmic in the prediction down to this share of a person's best
HEAD_STARTS = {ladder.SHOWN: 0.02, ladder.GUARDED: 0.05}  # by the length of the list at rest
HELD_AT_NOTCH = 2
SOLVED_AMONG = 50_000  # items by taste; those past it are too far behind to bear on a notch
NEAR_HOME = 400  # items by taste on which counterweights are solved, besides the contenders


class _Solution:
    """One direction of one dial, solved for every person."""

    def __init__(
        self, own: Floats, others: Floats, held: list[int], by_taste: list[tuple[Ints, Floats]]
    ) -> None:
        """`own` is the dial's score, or 1 − score when it is turned down. `held` names the rows of
        `others` to hold still."""
        self._own, self._others, self._held, self._gate = own, others, held, gate(own)
        self._weights = np.zeros((len(by_taste), len(others)), np.float32)
        self._offsets = np.zeros((len(by_taste), 1), np.float32)
        self.doses = np.zeros((len(by_taste), MOST_NOTCHES + 1), np.float32)
        self.reach = np.zeros(len(by_taste), int)
        for person, (order, taste) in enumerate(by_taste):
            rungs = self._solve(person, order, taste)
            self.reach[person] = len(rungs)
            self.doses[person, 1:] = rungs.max(initial=0)  # past the reach, the last dose repeats
            self.doses[person, 1 : len(rungs) + 1] = rungs
        # One person's lift is kept, for the next key press; a crowd's would fill the memory.
        self._kept = self._lift(slice(None)) if len(by_taste) == 1 else None

    @property
    def lift(self) -> Floats:
        return self._lift(slice(None)) if self._kept is None else self._kept

    def _lift(self, people: slice | int) -> Floats:
        lift: Floats = self._weights[people] @ self._others
        lift += self._offsets[people]
        lift *= self._gate
        lift += self._own
        return lift

    def _solve(self, person: int, order: Ints, taste: Floats) -> Floats:
        """Sets the person's counterweights, and gives the doses of their notches."""
        own = self._own.take(order)
        plain = ladder.solve(taste, own, own)
        if not len(plain):
            return plain
        rows = ladder.contenders(own)
        pool = np.concatenate([np.arange(min(NEAR_HOME, len(own))), rows[rows >= NEAR_HOME]])
        dose = float(plain[:HELD_AT_NOTCH][-1])
        others = self._others[:, order[pool]][self._held]
        found = counterweights(taste[pool], own[pool], others, dose)
        for strength in (1, 0.5):  # holding gives way before it costs the person a notch
            self._weights[person, self._held] = strength * found.weights
            self._offsets[person] = strength * found.offset
            held = ladder.solve(taste, self._lift(person).take(order), own)
            if len(held) >= len(plain):
                return held
        self._weights[person] = self._offsets[person] = 0
        return plain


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

    def _push(self, dial: Dial, notch: float) -> Floats:
        solution = self._solution(dial, 1 if notch > 0 else -1)
        whole, fraction = int(abs(notch)), abs(notch) % 1
        dose = solution.doses[:, whole]
        if fraction:
            dose = dose + float(fraction) * (solution.doses[:, whole + 1] - dose)
        return dose[:, None] * solution.lift

    def _solution(self, dial: Dial, sign: int) -> _Solution:
        if (dial, sign) not in self._solutions:
            own = self._scores(dial) if sign > 0 else 1 - self._scores(dial)
            solved = _Solution(own, self._offered_scores, self._held_by(dial), self._by_taste)
            self._solutions[dial, sign] = solved
        return self._solutions[dial, sign]

    def _held_by(self, dial: Dial) -> list[int]:
        """Which of the model's dials this one holds still."""
        if dial in self._offered:
            return [n for n, other in enumerate(self._offered) if other is not dial]
        # An added dial cannot be asked to hold still a tag that means nearly the same.
        likeness = (abs(other.direction @ dial.direction) for other in self._offered)
        return [n for n, alike in enumerate(likeness) if alike < MOST_ALIKE]

    def _scores(self, dial: Dial) -> Floats:
        return dial.scores if self._use_known else dial.estimate

    @cached_property
    def _offered_scores(self) -> Floats:
        return np.stack([self._scores(dial) for dial in self._offered])

    @cached_property
    def _by_taste(self) -> list[tuple[Ints, Floats]]:
        """For each person, the rows that may be listed, best first, and their scores at rest."""
        ranked: list[tuple[Ints, Floats]] = []
        for scores in self.scores({}):
            cut = max(len(scores) - SOLVED_AMONG, 0)
            rows = np.flatnonzero(scores > (np.partition(scores, cut)[cut] if cut else -np.inf))
            order = rows[np.argsort(-scores[rows])]
            ranked.append((order, scores[order]))
        return ranked
