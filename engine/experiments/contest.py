"""Five controllers turned through the same notches, and read where their effects are equal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from engine.arrays import Bools, Floats, Ints, known_mean, listed_values
from engine.data.dataset import Histories
from engine.experiments import measures
from engine.experiments.estimate import Estimate, per_user
from engine.experiments.ranking import Steering, swept
from engine.model.model import Model
from engine.progress import Progress
from engine.steering.baselines import Filter, Rerank
from engine.steering.boosts import SHOWN
from engine.steering.calibrated import Calibrated
from engine.steering.classic import Classic

# All but classic start from the default taste, and so from the same list.
CONTESTANTS: dict[str, Steering] = {
    "calibrated": Calibrated,
    "directions alone": partial(Calibrated, use_known=False),
    "classic": Classic,
    "rerank": Rerank,
    "filter": Filter,
}
UPWARD = (0, 0.5, 1, 1.5, 2, 3, 4, 5)
# So that no contestant loses for want of a notch: a filter's are large, and a re-rank that
# knows few scores needs a λ beyond its dial's end.
EXTRA_NOTCHES = {"filter": (0.1, 0.25), "rerank": (7, 10, 15, 25)}
PRESSES = (0, 1, 2, 3, 4)
RESAMPLES = 200


@dataclass(frozen=True)
class Setting:
    """A point between two neighbouring notches.

    It is read as a lottery between them, with odds that hit a target exactly. A filter has no
    small steps, and this is the only way to hold it to the same response as the rest.
    """

    notches: tuple[float, float]
    odds: float  # of the higher

    @property
    def notch(self) -> float:
        return self.notches[0] + self.odds * (self.notches[1] - self.notches[0])


@dataclass(frozen=True, eq=False)
class Run:
    """One controller's lists. Its measures are dials × notches × users."""

    notches: Sequence[float]
    lists: Ints
    truth: Floats  # dials × items: every known score, whether the controller saw it or not
    wanted: Histories

    @property
    def upward(self) -> list[float]:
        return [notch for notch in self.notches if notch >= 0]

    def at(self, values: Floats, notches: Sequence[float]) -> Floats:
        return values[..., [self.notches.index(notch) for notch in notches], :]

    def between(self, values: Floats, setting: Setting) -> Floats:
        """Dials × users."""
        low, high = np.moveaxis(self.at(values, setting.notches), -2, 0)
        mixed: Floats = low + setting.odds * (high - low)
        return mixed

    def curve(self, values: Floats) -> list[Estimate]:
        """The mean over users and dials at each upward notch."""
        return [Estimate.of(step) for step in self.at(values, self.upward).swapaxes(0, 1)]

    def most(self, values: Floats) -> float:
        return max((point.mean for point in self.curve(values) if point.known), default=0.0)

    def reaching(self, values: Floats, target: float) -> Setting:
        """Where the mean of `values`, which is 0 at rest, first reaches `target`."""
        means = np.nan_to_num([point.mean for point in self.curve(values)])
        high = int(np.argmax(means >= target)) if means.max() >= target else len(means) - 1
        rise = max(means[high] - means[high - 1], measures.LEVEL)
        odds = min((target - means[high - 1]) / rise, 1.0)
        return Setting((self.upward[high - 1], self.upward[high]), float(odds))

    @cached_property
    def moves(self) -> Floats:
        """Tag measured × dial moved × notches × users: the change in the top-20's mean score."""
        means = np.stack([measures.mean_score(self.lists, scores) for scores in self.truth])
        return means - self.at(means, [0])

    @cached_property
    def response(self) -> Floats:
        return np.stack([moves[n] for n, moves in enumerate(self.moves)])

    @cached_property
    def recall(self) -> Floats:
        return measures.recall(self.lists, self.wanted)

    @cached_property
    def kept(self) -> Floats:
        return measures.retained(self.lists, self.lists[0, self.notches.index(0)])

    @property
    def dead_presses(self) -> Floats:
        """Dials × users: the share of presses from 0 to +4 that do not raise the top-10's score."""
        pairs = zip(self.lists[..., :SHOWN], self.truth, strict=True)
        means = np.stack([measures.mean_score(lists, scores) for lists, scores in pairs])
        return measures.dead_presses(self.at(means, PRESSES))

    def hidden_response(self, hidden: Bools, setting: Setting) -> Floats:
        """For each user, how far the listed hidden items score above those listed at rest.

        Pooled over dials by the number listed, so a list with none says nothing either way.
        """
        pairs = zip(self.lists, np.where(hidden, self.truth, np.nan), strict=True)
        scores = np.stack([listed_values(lists, truth) for lists, truth in pairs])
        gains = scores - self.at(known_mean(scores), [0])[..., None]
        total, count = (
            self.between(values, setting).sum(0)
            for values in (np.nansum(gains, -1), np.isfinite(gains).sum(-1).astype(float))
        )
        return np.where(count > 0, total / np.maximum(count, measures.LEVEL), np.nan)

    def hidden_share(self, hidden: Bools) -> Floats:
        return measures.mean_score(self.lists, hidden.astype(np.float32))


def contest(
    model: Model,
    graded_by: Model,
    users: Ints,
    wanted: Histories,
    notches: Sequence[float],
    progress: Progress,
    step: str,
) -> dict[str, Run]:
    """Every contestant steers with `model`, and is graded on the scores that `graded_by` knows."""
    truth = np.stack([graded_by.dial(name).known for name in model.reference_dials])
    runs: dict[str, Run] = {}
    for name, steering in CONTESTANTS.items():
        progress(step, len(runs) / len(CONTESTANTS))
        own = sorted([*notches, *EXTRA_NOTCHES.get(name, ())])
        runs[name] = Run(own, swept(steering, model, users, own), truth, wanted)
    return runs


def cross_talk(moves: Floats, seed: int) -> Estimate:
    """The worst ratio in tag measured × dial moved × users.

    Its error is the bootstrap's (Efron 1979), over users.
    """
    random, n_users = np.random.default_rng(seed), moves.shape[-1]
    worst, *resampled = (
        measures.worst_cross_talk(known_mean(moves[..., users]).T)
        for users in [np.arange(n_users), *random.integers(n_users, size=(RESAMPLES, n_users))]
    )
    known = [value for value in resampled if not np.isnan(value)]
    return Estimate(worst, float(np.std(known, ddof=1)) if len(known) > 1 else None)


def leaders(values: dict[str, Floats]) -> list[str]:
    """The highest mean first, then those whose paired 95% interval does not put them behind it."""
    each = {name: per_user(v) for name, v in values.items() if Estimate.of(v).known}
    order = sorted(each, key=lambda name: -Estimate.of(each[name]).mean)
    return [name for name in order if not Estimate.of(each[name] - each[order[0]]).below_zero]
