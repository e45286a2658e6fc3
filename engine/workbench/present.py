"""Turns rows back into ids and titles: a listing as the public Recommendation."""

from collections.abc import Iterable
from math import isnan

from engine.results import Explanation, Item, Recommendation, Related
from engine.workbench.bench import Listing, Workbench
from engine.workbench.query import Query
from engine.workbench.readings import measured_mean, notes
from engine.workbench.why import why

DIGITS = 6  # all that single precision holds


def recommendation(
    bench: Workbench, query: Query, watched: str, *, explain: bool = False
) -> Recommendation:
    listing, catalogue = bench.listing(query), bench.catalogue
    names = dict.fromkeys([watched, *bench.model.dial_names, *dict(query.notches)])
    dials = {name: bench.dial(query, name) for name in names}
    rest_ranks = {row: rank for rank, row in enumerate(listing.rest, 1)}

    def item(row: int) -> Item:
        known = {name: _number(dial.known[row]) for name, dial in dials.items()}
        return Item(
            id=catalogue.ids[row],
            title=catalogue.titles[row],
            author=catalogue.author(row) or None,
            score=float(listing.all_scores[row]),
            rank_at_rest=rest_ranks.get(row),
            tags=known,
            estimates={
                name: round(float(dials[name].estimate[row]), DIGITS)
                for name, score in known.items()
                if score is None
            },
            explanation=_explanation(bench, listing, row) if explain else None,
        )

    return Recommendation(
        data=bench.recipe.name,
        persona=query.persona.name,
        steering=query.steering,
        dials=dict(query.notches),
        watched=watched,
        scores_from=bench.recipe.scores_from,
        mean_at_rest=_number(measured_mean(dials[watched], listing.rest)),
        mean=_number(measured_mean(dials[watched], listing.rows)),
        kept=listing.kept,
        notes=notes(bench, query),
        items=[item(row) for row in listing.rows],
    )


def _explanation(bench: Workbench, listing: Listing, row: int) -> Explanation:
    def related(pairs: Iterable[tuple[int, float]]) -> list[Related]:
        ids, titles = bench.catalogue.ids, bench.catalogue.titles
        return [Related(id=ids[r], title=titles[r], weight=round(w, DIGITS)) for r, w in pairs]

    found = why(bench, listing, row)
    return Explanation(
        taste=found.parts.taste,
        popularity=found.parts.popularity,
        dials=found.parts.dials,
        history=related(found.history),
        tags={tag: round(score, DIGITS) for tag, score in found.tags},
        neighbours=related(found.neighbours),
    )


def _number(value: float | None) -> float | None:
    return None if value is None or isnan(value) else round(float(value), DIGITS)
