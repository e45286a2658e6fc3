"""How scores become a list."""

import numpy as np

from engine.arrays import NO_ITEM, TINY, Floats, Ints, top_rows
from engine.model.model import Model
from engine.steering.options import RerankOptions

MMR_POOL = 100


def retrieve(model: Model, scores: Floats, top: int, options: RerankOptions) -> Ints:
    """People × top rows, best first, padded with NO_ITEM."""
    size = max(top, MMR_POOL) if options.variety else top
    if options.per_author is None:
        pools = top_rows(scores, size)
    else:
        pools = np.full((len(scores), size), NO_ITEM)
        for pool, row in zip(pools, scores, strict=True):
            kept = _capped(model, row, size, options.per_author)
            pool[: len(kept)] = kept
    return _diverse(model, scores, pools, top, options.variety) if options.variety else pools


def _capped(model: Model, scores: Floats, size: int, per_author: int) -> Ints:
    """The best `size` items, skipping those of an author who has had their share."""
    depth = 4 * size
    while True:
        best = top_rows(scores[None], depth)[0]
        kept = _within_share(model, best[best != NO_ITEM], per_author)
        if len(kept) >= size or best[-1] == NO_ITEM:
            return kept[:size]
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


def _diverse(model: Model, scores: Floats, pools: Ints, top: int, variety: float) -> Ints:
    """Maximal marginal relevance (Carbonell and Goldstein 1998).

    Each place goes to the best λ · relevance − (1 − λ) · the highest cosine to those taken.
    """
    people, present = np.arange(len(pools)), pools != NO_ITEM
    # Relevance runs from 0 to 1 over the pool, so that λ means the same for every controller.
    behind = np.where(present, np.take_along_axis(scores, pools, 1), 0)
    behind = np.where(present, behind[:, :1] - behind, 0)
    relevance = 1 - behind / np.maximum(behind.max(1, keepdims=True), TINY)
    merit = np.where(present, (1 - variety) * relevance, -np.inf)
    cosines = np.empty((*pools.shape, pools.shape[1]), np.float32)
    for between, pool in zip(cosines, pools, strict=True):
        vectors, lengths = model.space.vectors(pool), model.space.lengths[pool]
        np.matmul(vectors, vectors.T, out=between)  # in place: a pool can be 10,000 wide
        between /= lengths
        between /= lengths[:, None]
    nearest = np.full(pools.shape, -1, np.float32)
    lists = np.full((len(pools), top), NO_ITEM)
    for place in range(top):
        taken = (merit - variety * nearest).argmax(1)
        lists[:, place] = np.where(merit[people, taken] > -np.inf, pools[people, taken], NO_ITEM)
        merit[people, taken] = -np.inf
        nearest = np.maximum(nearest, cosines[people, taken])
    return lists
