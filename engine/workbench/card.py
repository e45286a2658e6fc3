"""A dial's card: how well it is encoded, what lies at its ends, and what else it drags."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import known_mean, listed_values
from engine.model.directions import Dial
from engine.model.holdout import CELLS_AT_ONCE, sample
from engine.steering.audience import Audience
from engine.steering.controllers import CONTROLLERS
from engine.workbench.bench import Workbench
from engine.workbench.query import Query

SHOWN = 5
SAMPLED_USERS = 60
SWING = 2  # notches either way


@dataclass(frozen=True)
class Card:
    dial: Dial
    most: list[int]  # rows of well-rated items, from the very end inward
    least: list[int]
    users: int  # how many the slopes were measured on
    own_slope: float | None  # change in the top-20's mean score for one notch
    drags: list[tuple[str, float]]  # the same for the pool tags that move most


def grade(dial: Dial) -> str:
    if dial.auc is None:
        return "too few examples to grade"
    verdict = "" if dial.auc - 2 * (dial.se or 0) > 0.5 else ", which could be chance"
    return f"held-out AUC {dial.auc:.2f} ± {dial.se:.2f}{verdict}"


def ends(dial: Dial, count: int = SHOWN) -> tuple[list[int], list[int]]:
    """The well-rated items that point most along the direction, and most against it."""
    space = dial.space
    rows = np.flatnonzero(space.counts >= np.median(space.counts))
    order = rows[np.argsort((dial.projection / space.lengths)[rows], kind="stable")].tolist()
    return order[::-1][:count], order[:count]


def card(bench: Workbench, query: Query, name: str) -> Card:
    """Slopes are measured now, on a sample of real users, with the query's controller."""
    model, dial = bench.model, bench.dial(query, name)
    most_users = min(SAMPLED_USERS, max(CELLS_AT_ONCE // bench.dataset.n_items, 1))
    users = sample(np.arange(len(bench.dataset.user_ids)), most_users, seed=0)
    controller = CONTROLLERS[query.steering](Audience.of_users(model, users), query.shape)
    down, up = (controller.rank({dial: notch}, 20) for notch in (-SWING, SWING))

    def slope(scores: np.ndarray) -> float:
        moved = known_mean(listed_values(up, scores)) - known_mean(listed_values(down, scores))
        return float(known_mean(moved)) / (2 * SWING)

    tags = bench.dataset.tags
    slopes = [(tag, slope(tags.scores[tags.row_of[tag]])) for tag in model.pool if tag != name]
    drags = sorted((pair for pair in slopes if abs(pair[1]) > 0), key=lambda pair: -abs(pair[1]))
    own = slope(dial.table)
    return Card(dial, *ends(dial), len(users), None if np.isnan(own) else own, drags[:SHOWN])
