"""Why not…? Where a title ranks, and a small change of dials that would list it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.workbench.bench import Workbench
from engine.workbench.query import Query
from engine.workbench.readings import ALL_NOTCHES, reach

MOST_DIALS_CHANGED = 3
BEAM = 4


@dataclass(frozen=True)
class WhyNot:
    rank: int | None  # None where the title cannot be listed at all
    obstacle: str = ""  # then, why
    change: tuple[tuple[str, float], ...] = ()  # dials and their new notches; tried, and it works
    rank_after: int | None = None
    searched: bool = False


def why_not(bench: Workbench, query: Query, row: int, dials: Sequence[str]) -> WhyNot:
    item_id = bench.catalogue.ids[row]
    if any(entry.id == item_id for entry in query.persona.history):
        return WhyNot(None, "It is in the history already.")
    if any(entry.id == item_id for entry in query.persona.unwanted):
        return WhyNot(None, "It is marked as not wanted.")
    if row >= bench.dataset.n_items:
        return WhyNot(None, "It has too few ratings to be in the model.")
    rank = _rank(bench, query, row)
    obstacle = "" if rank else "The filter leaves it out."
    if rank and rank <= query.top:
        return WhyNot(rank)
    found = _smallest_change(bench, query, row, dials)
    if found is None:
        return WhyNot(rank, obstacle, searched=True)
    change = tuple(
        (dial, found.notch(dial)) for dial in dials if found.notch(dial) != query.notch(dial)
    )
    return WhyNot(rank, obstacle, change, _rank(bench, found, row), searched=True)


def _rank(bench: Workbench, query: Query, row: int) -> int | None:
    """Its place in the list as shaped; past the list's end, its place by score."""
    listing = bench.listing(query)
    if row in listing.rows:
        return listing.rows.index(row) + 1
    scores = listing.all_scores
    if scores[row] == -np.inf:
        return None
    ahead = np.count_nonzero(scores > scores[row]) + np.count_nonzero(scores[:row] == scores[row])
    return max(int(ahead), query.top) + 1


def _smallest_change(
    bench: Workbench, start: Query, row: int, dials: Sequence[str]
) -> Query | None:
    """A beam search that changes one more dial each round, from the tries that came closest."""

    def presses(query: Query) -> float:
        return sum(abs(query.notch(dial) - start.notch(dial)) for dial in dials)

    best, beam = None, [start]
    for _ in range(MOST_DIALS_CHANGED):
        tries = {t.notches: t for query in beam for t in _turns(bench, start, query, dials)}
        ranked = [
            (_rank(bench, query, row) or bench.dataset.n_items + start.top, presses(query), query)
            for query in tries.values()
            if best is None or presses(query) < presses(best)
        ]
        if listed := [(cost, rank, query) for rank, cost, query in ranked if rank <= start.top]:
            best = min(listed, key=lambda found: found[:2])[2]
        missed = [found for found in ranked if found[0] > start.top]
        beam = [query for *_, query in sorted(missed, key=lambda found: found[:2])[:BEAM]]
    return best


def _turns(bench: Workbench, start: Query, query: Query, dials: Sequence[str]) -> Iterator[Query]:
    """`query` with one dial that is still as at the start turned to a notch within its reach."""
    for dial in dials:
        if query.notch(dial) == start.notch(dial):
            lowest, highest = -reach(bench, query, dial, -1), reach(bench, query, dial, 1)
            for notch in ALL_NOTCHES:
                if lowest <= notch <= highest and notch != start.notch(dial):
                    yield query.turned(dial, notch)
