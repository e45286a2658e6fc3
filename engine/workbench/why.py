"""Why this? A title's score in parts, and what in the history and the catalogue lies behind it."""

from dataclasses import dataclass

import numpy as np

from engine.steering.controller import Parts
from engine.workbench.bench import Listing, Workbench

SHOWN = 5


@dataclass(frozen=True)
class Why:
    row: int
    score: float
    parts: Parts
    history: list[tuple[int, float]]  # (row, its share of all that speaks for the title)
    tags: list[tuple[str, float]]  # its highest known scores
    neighbours: list[tuple[int, float]]  # (row, cosine)


def why(bench: Workbench, listing: Listing, row: int) -> Why:
    controller = bench.controller(listing.query)
    parts = controller.parts(bench.notches(listing.query), 0, row)
    score = float(listing.all_scores[row])
    # Scores are summed in single precision. Taste takes the rounding, so the parts add up exactly.
    taste = score - parts.popularity - sum(parts.dials.values())
    support = np.maximum(controller.support(0, row), 0)
    history = controller.audience.histories.items_of(0)
    return Why(
        row=row,
        score=score,
        parts=Parts(taste, parts.popularity, parts.dials),
        history=[
            (int(history[n]), float(support[n] / support.sum()))
            for n in np.argsort(-support, kind="stable")[:SHOWN]
            if support[n] > 0
        ],
        tags=_highest_tags(bench, row),
        neighbours=bench.model.space.neighbours(row, SHOWN),
    )


def _highest_tags(bench: Workbench, row: int) -> list[tuple[str, float]]:
    """From the pool where it has any to show: genres would crowd out the moods."""
    tags = bench.dataset.tags
    scored = [
        (tag, score)
        for tag, score in zip(tags.names, tags.scores[:, row].tolist(), strict=True)
        if score > 0
    ]
    pool = set(bench.model.pool)
    moods = [(tag, score) for tag, score in scored if tag in pool]
    return sorted(moods or scored, key=lambda pair: -pair[1])[:SHOWN]
