"""The graded themes of a card, as tags."""

from collections.abc import Sequence

import numpy as np

from engine.data.dataset import TagScores
from engine.data.items import Item

TOP_GRADE = 3


def themes_in(cell: str) -> dict[str, float]:
    """“heist 3; revenge 1” as scores from 0 to 1. A theme with no grade has the top one."""
    themes = {}
    for entry in filter(None, map(str.strip, cell.lower().split(";"))):
        name, _, grade = entry.rpartition(" ")
        graded = name and grade in ("1", "2", "3")
        themes[name if graded else entry] = round(int(grade) / TOP_GRADE, 2) if graded else 1.0
    return themes


def with_themes(tags: TagScores, items: Sequence[Item]) -> TagScores:
    """A card that names some themes lacks the others. Without a card, all are unknown."""
    cards = [themes_in(item.facts.get("themes", "")) for item in items]
    names = sorted({name for card in cards for name in card} - set(tags.names))
    row_of = {name: row for row, name in enumerate(names)}
    scores = np.zeros((len(names), len(items)), np.float32)
    scores[:, [not card for card in cards]] = np.nan
    for column, card in enumerate(cards):
        for name in card.keys() & row_of.keys():
            scores[row_of[name], column] = card[name]
    return TagScores([*tags.names, *names], np.concatenate([tags.scores, scores]), tuple(names))
