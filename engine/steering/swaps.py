"""Mends a list that misses its goal, by local search: one title out and one in, a few times."""

import numpy as np

from engine.arrays import Ints
from engine.steering.boosts import Boosts
from engine.steering.goals import Goal

MOST_SWAPS = 4
URGENCY = 1_000  # of a violation, against merit


def improved_by_swaps(listed: Ints, boosts: Boosts, goal: Goal) -> tuple[Ints, int]:
    """The best list on the way, and its faults. Only titles that some boost lists may come in."""
    way, least = [listed], np.inf
    for _ in range(MOST_SWAPS):
        spare = boosts.listable[(boosts.listable != way[-1][:, None]).all(0)]
        if not len(spare):
            break
        outcomes = boosts.measure_swaps(way[-1], spare)
        violation = goal.violation(outcomes)
        violation[np.repeat(way[-1] < boosts.fixed, len(spare))] = np.inf
        best = int(np.argmax(goal.merit(outcomes) - URGENCY * violation))
        if violation[best] >= least:
            break
        out, into = divmod(best, len(spare))
        way.append(np.append(np.delete(way[-1], out), spare[into]))
        if not (least := violation[best]):
            break
    number, faults = goal.best(boosts.measure(np.stack(way)))
    return way[number], faults
