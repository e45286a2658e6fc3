"""Retrieval options: how scores become a list."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import NO_ITEM, TINY, Floats, Ints, top_rows
from engine.errors import SteerError, unknown
from engine.model.model import Model

SIMILARITIES = ("cosine", "dot")
PLACEMENTS = ("centroid", "als_factor", "ridge_fold_in")
MMR_POOL = 100


@dataclass(frozen=True)
class Shape:
    variety: float = 0.0  # MMR's λ is 1 − variety
    popularity: float = 0.0  # β, the weight of an item's popularity percentile
    similarity: str | None = None  # None: cosine for classic, dot for the others
    placement: str = "centroid"  # classic only
    per_author: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.variety <= 1:
            raise SteerError(f"A variety of {self.variety} is out of range.", "Use 0 to 1.")
        if not -1 <= self.popularity <= 1:
            raise SteerError(f"A popularity of {self.popularity} is out of range.", "Use −1 to 1.")
        if self.similarity is not None and self.similarity not in SIMILARITIES:
            raise unknown("similarity", self.similarity, SIMILARITIES)
        if self.placement not in PLACEMENTS:
            raise unknown("placement", self.placement, PLACEMENTS)
        if self.per_author is not None and self.per_author < 1:
            raise SteerError(f"{self.per_author} for each author leaves nothing.", "Use 1 or more.")


def retrieve(model: Model, scores: Floats, top: int, shape: Shape) -> Ints:
    """People × top rows, best first, padded with NO_ITEM."""
    if not shape.variety and not shape.per_author:
        return top_rows(scores, top)
    lists = np.full((len(scores), top), NO_ITEM)
    for person, row in enumerate(scores):
        pool = _pool(model, row, max(top, MMR_POOL) if shape.variety else top, shape.per_author)
        if shape.variety and len(pool):
            pool = pool[_diverse(row[pool], model.space.unit_vectors(pool), top, shape.variety)]
        lists[person, : len(pool)] = pool
    return lists


def _pool(model: Model, scores: Floats, size: int, per_author: int | None) -> Ints:
    """The best `size` items, skipping those of an author who has had their share."""
    depth = size if per_author is None else 4 * size
    while True:
        best = top_rows(scores[None], depth)[0]
        best = kept = best[best != NO_ITEM]
        if per_author is not None:
            kept = _within_share(model, best, per_author)
        if len(kept) >= size or len(best) < depth:
            pool: Ints = kept[:size]
            return pool
        depth *= 4


def _within_share(model: Model, rows: Ints, per_author: int) -> Ints:
    listed: dict[str, int] = {}
    kept = []
    for row in rows.tolist():
        author = model.dataset.catalogue.author(row)
        listed[author] = listed.get(author, 0) + 1
        if not author or listed[author] <= per_author:
            kept.append(row)
    return np.array(kept, np.intp)


def _diverse(scores: Floats, vectors: Floats, top: int, variety: float) -> list[int]:
    """Maximal marginal relevance: λ · relevance − (1 − λ) · the highest cosine to those taken."""
    # Relevance runs from 0 to 1 over the pool, so that λ means the same for every controller.
    merit = (1 - variety) * (scores - scores.min()) / max(np.ptp(scores), TINY)
    taken = [0]
    nearest = np.full(len(scores), -1, np.float32)
    while len(taken) < min(top, len(scores)):
        merit[taken[-1]] = -np.inf
        nearest = np.maximum(nearest, vectors @ vectors[taken[-1]])
        taken.append(int(np.argmax(merit - variety * nearest)))
    return taken
