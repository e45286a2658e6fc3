"""What a list says about a tag: its mean, how a dial moves it, and what a dial cannot do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.model.directions import Dial
from engine.steering.controller import MOST_NOTCHES
from engine.workbench.bench import Listing, Workbench
from engine.workbench.query import Query

ALL_NOTCHES = range(-MOST_NOTCHES, MOST_NOTCHES + 1)


@dataclass(frozen=True)
class Reading:
    value: float
    estimated: bool  # it rests, in part, on the direction's estimate


def reading(dial: Dial, rows: Sequence[int]) -> Reading | None:
    """The mean score of one title or of a list, for a screen; None for an empty list."""
    if not rows:
        return None
    known = dial.known.take(rows)
    estimated = bool(np.isnan(known).any())
    scores: Floats = dial.scores.take(rows) if estimated else known
    return Reading(float(scores.sum()) / len(rows), estimated)


def measured_mean(dial: Dial, rows: Sequence[int]) -> float | None:
    """The mean of the known scores alone; None where there are none."""
    known = (
        [score for score in dial.known.take(rows).tolist() if not np.isnan(score)] if rows else []
    )
    return sum(known) / len(known) if known else None


def drift(dial: Dial, listing: Listing) -> Reading:
    """How far the list's mean score stands from where it was at rest."""
    now, rest = reading(dial, listing.rows), reading(dial, listing.rest)
    if now is None or rest is None:
        return Reading(0.0, False)
    return Reading(now.value - rest.value, now.estimated or rest.estimated)


def response_curve(bench: Workbench, query: Query, moved: str, watched: str) -> list[float | None]:
    """The list's mean `watched` score at each of ALL_NOTCHES of the `moved` dial."""
    dial = bench.dial(query, watched)
    means = (reading(dial, bench.listing(query.turned(moved, n)).rows) for n in ALL_NOTCHES)
    return [mean.value if mean else None for mean in means]


def reach(bench: Workbench, query: Query, dial: str, sign: int) -> int:
    """How many notches in this direction have something to offer this persona."""
    return int(bench.controller(query).reach(bench.dial(query, dial), sign)[0])


def out_of_room(dial: str, sign: int) -> str:
    return f"Nothing {'more' if sign > 0 else 'less'} {dial} to offer."


def notes(bench: Workbench, query: Query) -> list[str]:
    """What a person should know about this list that the list does not show."""
    audience = bench.controller(query).audience
    found = []
    if not len(audience.histories.items):
        found.append(f"With no history in this model, the most-rated {bench.recipe.nouns} lead.")
    elif (
        query.steering == "classic"
        and query.shape.placement == "ridge_fold_in"
        and not audience.ridge_fold_in.any()
    ):
        found.append("ridge_fold_in needs ratings that differ, so the centroid stands in.")
    if query.shape.per_author and not bench.has_authors:
        found.append("This catalogue names no authors, so there is nothing to cap.")
    for name, notch in query.notches:
        sign = 1 if notch > 0 else -1
        if abs(notch) > reach(bench, query, name, sign):
            found.append(out_of_room(name, sign))
    return found
