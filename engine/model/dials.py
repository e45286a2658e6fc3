"""The reference's rule for choosing dials, which its experiments keep to."""

from collections.abc import Sequence

import numpy as np

from engine.data.dataset import TagScores
from engine.errors import SteerError
from engine.model.directions import Directions

MOST_DIALS = 8
MOST_ALIKE = 0.5  # |cos| between two dials stays under this


def choose_dials(tags: TagScores, directions: Directions, pool: Sequence[str]) -> list[str]:
    """Encoded pool tags, greedily by AUC. Where the pool offers none, all encoded tags compete."""
    encoded = np.flatnonzero(directions.encoded).tolist()
    if not encoded:
        raise SteerError(
            f"None of the {len(tags.names):,} tags is encoded: taste in these ratings predicts no "
            "tag better than chance, so there is nothing to steer by.",
            "Give more ratings, or tags that cover more items (five high and five low at least).",
        )
    candidates = [row for row in encoded if tags.names[row] in pool] or encoded
    taken: list[int] = []
    for row in sorted(candidates, key=lambda row: -directions.auc[row]):
        alike = np.abs(directions.vectors[taken] @ directions.vectors[row])
        if len(taken) < MOST_DIALS and (alike < MOST_ALIKE).all():
            taken.append(row)
    return [tags.names[row] for row in taken]


def choose_watched(tags: TagScores, directions: Directions, wanted: str, first_dial: str) -> str:
    """The recipe's watched tag if it has a direction, else the first dial."""
    row = tags.row_of.get(wanted)
    return wanted if row is not None and directions.fitted[row] else first_dial
