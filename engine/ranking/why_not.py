"""Why not…? Where a title ranks, and a small change of dials that would list it."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from engine.model.directions import Dial
from engine.ranking.listing import listing
from engine.results import WhyNot
from engine.steering.controller import MOST_NOTCHES, Controller, Notches, turned

MOST_DIALS_CHANGED = 3
BEAM = 4


class _Try(NamedTuple):
    rank: float
    presses: float
    change: dict[Dial, float]


def why_not(
    controller: Controller, notches: Notches, row: int, among: Sequence[Dial], top: int
) -> WhyNot:
    rank = listing(controller, notches, top).rank_of(row, top)
    if rank and rank <= top:
        return WhyNot(rank=rank)
    found = _smallest_change(controller, notches, row, among, top, _Try(rank or inf, 0, {}))
    return WhyNot(
        rank=rank,
        obstacle="" if rank else "The filter leaves it out.",
        searched=True,
        change={dial.name: notch for dial, notch in found.change.items()} if found else {},
        rank_after=int(found.rank) if found else None,
    )


def _smallest_change(
    controller: Controller, start: Notches, row: int, among: Sequence[Dial], top: int, now: _Try
) -> _Try | None:
    """A beam search that changes one more dial each round, from the tries that came closest."""

    def further(earlier: _Try, most_presses: float) -> Iterator[_Try]:
        rows = listing(controller, {**start, **earlier.change}, top).rows
        for dial in among:
            if dial in earlier.change:
                continue
            # Only the way in which the title differs from the list can help it.
            way = -1 if rows and dial.scores[row] < dial.scores[rows].mean() else 1
            stands = start.get(dial, 0)
            for notch in range(int(stands) + way, way * (MOST_NOTCHES + 1), way):
                presses, change = earlier.presses + abs(notch - stands), {dial: float(notch)}
                if presses >= most_presses:
                    break
                notches = turned({**start, **earlier.change, **change})
                rank = listing(controller, notches, top).rank_of(row, top) or inf
                yield _Try(rank, presses, {**earlier.change, dial: notch})

    best, beam = None, [now]
    for _ in range(MOST_DIALS_CHANGED):
        tries = [t for before in beam for t in further(before, best.presses if best else inf)]
        if listed := [t for t in tries if t.rank <= top]:
            best = min(listed, key=lambda t: (t.presses, t.rank))
        # Where a filter shuts it out, every try ranks alike until the last obstacle is gone.
        closer = [t for t in tries if top < t.rank and (t.rank < now.rank or now.rank == inf)]
        beam = sorted(closer, key=lambda t: t[:2])[:BEAM]
    return best
