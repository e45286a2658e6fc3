"""Why this? A title's score in parts, and what in the history and the catalogue lies behind it."""

from collections.abc import Iterable

import numpy as np

from engine.model.model import Model
from engine.results import Explanation, Related
from engine.steering.controller import Controller, Notches

SHOWN = 5
DIGITS = 6  # all that single precision holds


def explanation(controller: Controller, notches: Notches, row: int, score: float) -> Explanation:
    model, parts = controller.model, controller.breakdown(notches, 0, row)
    support = np.maximum(controller.support(0, row), 0)
    history = controller.users.histories.items_of(0)
    most = [n for n in np.argsort(-support, kind="stable")[:SHOWN] if support[n] > 0]
    return Explanation(
        # Scores are summed in single precision. Taste takes the rounding, so the parts add up.
        taste=score - parts.popularity - sum(parts.dials.values()),
        popularity=parts.popularity,
        dials=parts.dials,
        history=_related(model, ((history[n], float(support[n] / support.sum())) for n in most)),
        tags=_highest_tags(model, row),
        neighbours=_related(model, model.space.neighbours(row, SHOWN)),
    )


def _related(model: Model, weights: Iterable[tuple[int, float]]) -> list[Related]:
    ids, titles = model.dataset.catalogue.ids, model.dataset.catalogue.titles
    return [Related(id=ids[row], title=titles[row], weight=round(w, DIGITS)) for row, w in weights]


def _highest_tags(model: Model, row: int) -> dict[str, float]:
    """From the pool where it has any to show: genres would crowd out the moods."""
    tags, pool = model.dataset.tags, set(model.pool)
    scores = zip(tags.names, tags.scores[:, row].tolist(), strict=True)
    scored = [(tag, round(score, DIGITS)) for tag, score in scores if score > 0]
    moods = [(tag, score) for tag, score in scored if tag in pool]
    return dict(sorted(moods or scored, key=lambda pair: -pair[1])[:SHOWN])
