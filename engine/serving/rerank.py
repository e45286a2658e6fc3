"""Calibrated steering of another ranker's candidates. Their scores stand for taste."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, copysign
from typing import Any

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.text import clean
from engine.model.directions import Dial
from engine.model.model import Model
from engine.ranking.items import items_of, measured_mean
from engine.ranking.listing import Listing
from engine.results import Item, Recommendation
from engine.steering.boosts import SHOWN, Axis, Candidates
from engine.steering.calibration import Calibration
from engine.steering.controller import Notches, turned

UNKNOWN, FILLER = -1, -2  # in place of a row
FILLER_LEAD = 100  # more than any boost
DECIMALS = 5  # of taste: so a scale or a shift of the scores cannot tip a choice by its rounding


@dataclass(frozen=True, eq=False)
class _Given(Candidates):
    """An id that we lack has no tag. A filler has the mean, and holds a place that is not shown."""

    def tag(self, axis: Axis) -> Floats:
        if axis not in self._tags:
            tag = super().tag(axis)
            tag[self.rows == UNKNOWN] = 0
            known = tag[:SHOWN][self.rows[:SHOWN] >= 0]
            tag[self.rows == FILLER] = known.mean() if len(known) else 0
        return self._tags[axis]

    def have(self, axis: Axis) -> Bools:
        known = self.tag(axis)[:SHOWN][self.rows[:SHOWN] >= 0]
        return super().have(axis) & (self.tag(axis) > (known.mean() if len(known) else 0))


class Reranking:
    """The candidates that pass the limits, best first, and what the dials make of them."""

    def __init__(self, model: Model, ids: list[str], scores: Floats, allowed: Bools | None) -> None:
        row_of, n_items = model.dataset.catalogue.row_of, model.dataset.n_items
        rows = np.array([row_of.get(item_id, UNKNOWN) for item_id in ids], np.intp)
        rows[rows >= n_items] = UNKNOWN
        order = np.argsort(-scores, kind="stable")
        if allowed is not None:
            order = order[(allowed[rows] & (rows != UNKNOWN))[order]]
        self._model, self._given, self._ids = model, len(ids), [ids[at] for at in order.tolist()]
        self._rows, self._scores = rows[order], scores[order]

    def steered(
        self,
        notches: Notches,
        held: Sequence[Dial],
        top: int,
        shown: list[Dial],
        limits: list[str],
    ) -> Recommendation:
        """The first of `shown` is the watched dial."""
        order: Ints = np.arange(len(self._ids))
        scores, spent = self._scores, list(notches)
        if (notches := turned(notches)) and len(self._ids) > 1:
            order, scores, spent = self._solved(notches, held, top)
        now, rest = order[:top], self._rows[:top]
        known = [rows[rows >= 0].tolist() for rows in (self._rows[now], rest)]
        return Recommendation(
            data=self._model.recipe.name,
            persona="candidates",
            steering="calibrated",
            dials={dial.name: notch for dial, notch in notches.items()},
            watched=shown[0].name,
            scores_from=self._model.recipe.scores_from,
            mean_at_rest=measured_mean(shown[0], known[1]),
            mean=measured_mean(shown[0], known[0]),
            kept=int((now < top).sum()),
            notes=self._notes({dial: notches[dial] for dial in spent}, top),
            items=self._items(now, scores, shown, top),
            taste="given",
            hold=[dial.name for dial in held],
            where=limits,
        )

    def _solved(
        self, notches: Notches, held: Sequence[Dial], top: int
    ) -> tuple[Ints, Floats, list[Dial]]:
        """The new order, the scores with their boosts, and the dials that have run out."""
        count, unit = len(self._ids), _unit(self._scores)
        taste = ((self._scores - self._scores[min(SHOWN, count) - 1]) / unit).round(DECIMALS)
        taste = np.clip(taste, -FILLER_LEAD, FILLER_LEAD / 4).astype(np.float32)
        # The solver fills ten places. For a shorter list, or fewer candidates, fillers take some.
        fillers = SHOWN - (min(top, SHOWN) if count > min(top, SHOWN) else count // 2)
        rows = np.concatenate([np.full(fillers, FILLER), self._rows])
        padded = np.concatenate([np.full(fillers, FILLER_LEAD, np.float32), taste])
        calibration = Calibration(_Given(rows, padded, True, fixed=fillers), held)
        boost = calibration.boosts(notches).sum(0)[fillers:] * (self._rows != UNKNOWN)
        whole = {dial: int(copysign(ceil(abs(n)), n)) for dial, n in notches.items()}
        spent = [dial for dial in notches if not calibration.counts(whole, dial)]
        order = np.argsort(-(taste + boost), kind="stable")
        return order, self._scores + unit * boost.astype(float), spent

    def _items(self, now: Ints, scores: Floats, shown: list[Dial], top: int) -> list[Item]:
        dataset, rows = self._model.dataset, self._rows[now]
        listed = Listing(rows[rows >= 0].tolist(), np.zeros(dataset.n_items, np.float32))
        known = iter(items_of(dataset, listed, Listing([], listed.scores), shown))

        def item(at: int) -> Item:
            item_id = self._ids[at]
            placed = {"score": float(scores[at]), "rank_at_rest": at + 1 if at < top else None}
            if self._rows[at] >= 0:
                return Item(**{**vars(next(known)), **placed})
            row = dataset.catalogue.row_of.get(item_id)
            title = clean(item_id) if row is None else dataset.catalogue.titles[row]
            tags = dict.fromkeys(dial.name for dial in shown)
            blank: dict[str, Any] = {"author": None, "tags": tags, "estimates": {}, **placed}
            return Item(id=item_id, title=title, **blank)

        return list(map(item, now.tolist()))

    def _notes(self, spent: Notches, top: int) -> list[str]:
        notes, count = [], len(self._ids)
        if unknown := int((self._rows == UNKNOWN).sum()):
            notes.append(f"{unknown:,} of the ids are not in the model, and keep their scores.")
        if count < min(top, self._given):
            notes.append(f"Only {count:,} of the {self._given:,} candidates pass the limits.")
        return notes + [
            f"Nothing {'more' if notch > 0 else 'less'} {dial.name} among these candidates."
            for dial, notch in spent.items()
        ]


def _unit(scores: Floats) -> float:
    """The gap that counts as 1 in taste: from within the list to the middle of the candidates."""
    gaps = (scores[min(SHOWN // 2, len(scores) // 4)] - scores[len(scores) // 2], np.ptp(scores))
    return float(next((gap for gap in gaps if gap > 0), 1))
