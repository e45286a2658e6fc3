"""Checks the ids and numbers that another system hands over."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import isfinite
from numbers import Real

import numpy as np

from engine.arrays import Floats
from engine.checks import ids_in, wrong_type
from engine.data.dataset import Dataset
from engine.data.text import clean
from engine.errors import SteerError
from engine.personas.persona import Entry, Persona

Id = str | int
History = Iterable[Id] | Mapping[Id, float | None]


def candidates(ids: object, scores: object) -> tuple[list[str], Floats]:
    named = ids_in("ids", ids)
    try:
        values = np.asarray(list(scores) if isinstance(scores, Iterator) else scores)
    except ValueError:
        values = np.asarray(None)
    if values.ndim != 1 or (values.size and values.dtype.kind not in "fiub"):
        raise wrong_type("scores", scores, "a list of numbers")
    if len(values) != len(named):
        raise SteerError(
            f"There are {len(named):,} ids and {len(values):,} scores.", "Give one score for each."
        )
    if len(set(named)) < len(named):
        repeated, count = Counter(named).most_common(1)[0]
        raise SteerError(f"The id “{clean(repeated)}” is given {count} times.", "Give each once.")
    if not (finite := np.isfinite(values)).all():
        at = int(finite.argmin())
        raise SteerError(
            f"The score of “{clean(named[at])}” is {str(values[at]).replace('nan', 'NaN')}.",
            "Leave out a candidate that has no finite score.",
        )
    return named, values.astype(np.float64)


def newcomer(dataset: Dataset, history: object, notes: list[str]) -> Persona:
    """Any rating counts as having seen the item, as in training. One below zero is a dislike."""
    ids = ids_in("history", history)
    ratings = list(history.values()) if isinstance(history, Mapping) else [None] * len(ids)
    if not all(rating is None or isinstance(rating, Real) for rating in ratings):
        raise wrong_type("history", history, "ids, or a mapping from ids to ratings")
    rated = {
        item_id: float(rating) if rating is not None and isfinite(rating) else None
        for item_id, rating in zip(ids, ratings, strict=True)
    }
    if unknown := sum(item_id not in dataset.catalogue.row_of for item_id in rated):
        notes.append(f"Skipped {unknown:,} of the history's {len(rated):,} ids as unknown.")
    if thin := len(rated) - unknown - len(dataset.modelled_rows(rated)):
        notes.append(f"{thin:,} of the history's ids have too few ratings to shape the taste.")
    seen = tuple(Entry(i, stars) for i, stars in rated.items() if (stars or 0) >= 0)
    disliked = tuple(Entry(i, 0.0) for i, stars in rated.items() if (stars or 0) < 0)
    return Persona("history", "This history", "", seen, disliked)
