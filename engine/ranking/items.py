"""Turns rows back into ids, titles and scores."""

from math import isnan

from engine.data.dataset import Dataset
from engine.model.directions import Dial
from engine.ranking.card import facts_of
from engine.ranking.listing import Listing
from engine.results import Item, Title

DIGITS = 6  # all that single precision holds


def title_of(dataset: Dataset, row: int) -> Title:
    catalogue = dataset.catalogue
    return Title(
        id=catalogue.ids[row],
        title=catalogue.titles[row],
        author=catalogue.author(row) or None,
        genres=list(catalogue.genres[row]),
        modelled=row < dataset.n_items,
        placed_by_tags=dataset.n_rated <= row < dataset.n_items,
    )


def items_of(dataset: Dataset, now: Listing, rest: Listing, shown: list[Dial]) -> list[Item]:
    catalogue, rest_ranks = dataset.catalogue, {row: n for n, row in enumerate(rest.rows, 1)}
    known = {dial: dial.known[now.rows].tolist() for dial in shown}

    def item(place: int, row: int) -> Item:
        tags = {dial: rounded(known[dial][place]) for dial in shown}
        return Item(
            id=catalogue.ids[row],
            title=catalogue.titles[row],
            author=catalogue.author(row) or None,
            score=float(now.scores[row]),
            rank_at_rest=rest_ranks.get(row),
            tags={dial.name: value for dial, value in tags.items()},
            estimates={
                dial.name: round(float(dial.estimate[row]), DIGITS)
                for dial, value in tags.items()
                if value is None
            },
            facts=facts_of(catalogue, row),
            placed_by_tags=row >= dataset.n_rated,
        )

    return [item(place, row) for place, row in enumerate(now.rows)]


def measured_mean(dial: Dial, rows: list[int]) -> float | None:
    """Of the known scores alone."""
    known = [score for score in dial.known[rows].tolist() if not isnan(score)]
    return rounded(sum(known) / len(known)) if known else None


def rounded(value: float) -> float | None:
    return None if isnan(value) else round(value, DIGITS)
