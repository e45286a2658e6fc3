"""Chooses the number of factors and the regularization on held-out ratings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from engine.data.dataset import Histories
from engine.model.als import most_factors, train
from engine.model.factors import Settings
from engine.model.holdout import prediction_recall, sample, split
from engine.progress import Progress

GRID = (32, 64, 128, 256)
MOST_FACTORS = 512
SPLITS = 3
REGULARIZATIONS = (1.0, 3.0, 10.0, 30.0, 60.0, 100.0, 150.0, 250.0, 500.0)
SAMPLE_RATINGS = 400_000
GRADED_USERS = 1_000
# Apart from the seeds that the report grades with, so that no split is both tuned and graded on.
FIRST_SPLIT_SEED = 1_000_003


@dataclass(frozen=True)
class Trial:
    """One k, with its recall on each split."""

    factors: int
    recalls: tuple[float, ...]

    @property
    def mean(self) -> float:
        return float(np.mean(self.recalls))

    @property
    def se(self) -> float:
        return float(np.std(self.recalls, ddof=1) / np.sqrt(len(self.recalls)))


@dataclass(frozen=True)
class Choice:
    """The one-SE rule (Breiman et al. 1984): the smallest k within an SE of the best."""

    trials: tuple[Trial, ...]

    @property
    def best(self) -> Trial:
        return max(self.trials, key=lambda trial: trial.mean)

    @property
    def bar(self) -> float:
        return self.best.mean - self.best.se

    @property
    def factors(self) -> int:
        return min(trial.factors for trial in self.trials if trial.mean >= self.bar)

    @property
    def at_edge(self) -> bool:
        return self.best is self.trials[-1]


def choose_factors(recalls_at: Callable[[int], Sequence[float]], most: int) -> Choice:
    """Tries the grid, and doubles it up to `most` for as long as its largest k is the best."""
    sizes = [k for k in GRID if k <= most] or [most]
    choice = Choice(tuple(Trial(k, tuple(recalls_at(k))) for k in sizes))
    while choice.at_edge and (k := 2 * choice.best.factors) <= most:
        choice = Choice((*choice.trials, Trial(k, tuple(recalls_at(k)))))
    return choice


def choose_settings(
    histories: Histories,
    factors: int | None,
    regularization: float | None,
    seed: int,
    progress: Progress,
    **training: Any,
) -> Settings:
    """Fills in whichever of the two is None, from trials on a sample of users.

    `training` has the further fields of Settings that every trial keeps to.
    """

    def settings(k: int, penalty: float) -> Settings:
        return Settings(k, penalty, seed, **training)

    people = int(np.ceil(len(histories) * SAMPLE_RATINGS / len(histories.items)))
    sampled = histories.take(sample(np.arange(len(histories)), people, seed))
    splits = [split(sampled, FIRST_SPLIT_SEED + seed + n, GRADED_USERS) for n in range(SPLITS)]
    most = min(MOST_FACTORS, most_factors(sampled))
    if not len(splits[0].held_out.items):  # histories of one or two items: nothing to grade
        return settings(factors or min(8, most), regularization or 1.0)

    @cache
    def measure(k: int, penalty: float, n: int) -> float:
        step = f"Choosing settings (k = {k}, regularization {penalty:g})"
        fit = train(splits[n].train, settings(k, penalty), lambda _, at: progress(step, at))
        return float(prediction_recall(fit, splits[n], splits[n].graded_people()).mean())

    def best_penalty(k: int, start: float) -> float:
        return regularization or climb(lambda p: measure(k, p, 0), REGULARIZATIONS, start)

    penalty = best_penalty(min(factors or 32, most), start=30.0)
    if factors is None:
        tried: list[Trial] = []
        k = 16 if most >= 64 else min(2, most)
        while k <= most and (not tried or Choice(tuple(tried)).factors == tried[-1].factors):
            tried.append(Trial(k, tuple(measure(k, penalty, n) for n in range(SPLITS))))
            k *= 2  # for as long as the last doubling paid
        factors = Choice(tuple(tried)).factors
    return settings(factors, best_penalty(min(factors, most), penalty))


def climb(merit: Callable[[float], float], grid: Sequence[float], start: float) -> float:
    """Walks along `grid` from `start` until neither neighbour is better."""
    at = grid.index(start)
    best = max(grid[max(at - 1, 0) : at + 2], key=merit)
    return start if merit(best) <= merit(start) else climb(merit, grid, best)
