"""Lists for many users and many dial settings, through the controllers that the explorer uses."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.arrays import NO_ITEM, Floats, Ints
from engine.experiments.measures import mean_score
from engine.model.directions import Dial
from engine.model.holdout import RECALL_AT, blocks
from engine.model.model import Model
from engine.scoring.users import UserBatch
from engine.steering.controller import Controller, Notches

TOP = RECALL_AT
STEPS = (-2, -1, 0, 1, 2)
REST = STEPS.index(0)

Steering = Callable[[UserBatch], Controller]


def dials_of(model: Model) -> list[Dial]:
    return [model.dial(name) for name in model.reference_dials]


def ranked(steering: Steering, model: Model, users: Ints, settings: Sequence[Notches]) -> Ints:
    """Settings × users × TOP. Scores are dense, so users go a block at a time."""
    lists = np.full((len(settings), len(users), TOP), NO_ITEM, np.int32)
    for block in blocks(len(users), model.dataset.n_items):
        controller = steering(UserBatch.of_users(model, users[block]))
        for n, notches in enumerate(settings):
            lists[n, block] = controller.rank(notches, TOP)
    return lists


def swept(steering: Steering, model: Model, users: Ints, steps: Sequence[float] = STEPS) -> Ints:
    """Dials × steps × users × TOP: each dial alone, at each step."""
    grid = [[{dial: step} if step else {} for step in steps] for dial in dials_of(model)]
    distinct = [{}, *(notches for row in grid for notches in row if notches)]
    lists = ranked(steering, model, users, distinct)
    return np.stack([lists[[distinct.index(notches) for notches in row]] for row in grid])


def own_scores(model: Model, lists: Ints) -> Floats:
    """For lists whose first axis is the dials, each list's mean score on the dial that moved."""
    pairs = zip(lists, dials_of(model), strict=True)
    return np.stack([mean_score(moved, dial.known) for moved, dial in pairs])
