"""Turns the entries of a tags table into one score for each tag and item."""

from itertools import chain

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import TagScores
from engine.data.ids import UNKNOWN
from engine.data.recipe import Recipe
from engine.data.tags.evidence import Evidence
from engine.data.tags.vocabulary import Vocabulary, vocabulary_of

MAX_SCORED_TAGS = 1200
MAX_COUNTED_TAGS = 500
PRIOR_COUNT = 50  # keeps one vote out of two from looking like a landslide


def score_tags(evidence: Evidence, modelled: Ints, n_listed: int, recipe: Recipe) -> TagScores:
    """Scores for the `modelled` items. One that the table never mentions has none."""
    row_of = np.full(n_listed + 1, UNKNOWN, np.int32)  # the spare place is where UNKNOWN points
    row_of[modelled] = np.arange(len(modelled))
    rows = row_of[evidence.items]
    usable = evidence.amounts > 0 if evidence.counted else ~np.isnan(evidence.amounts)
    entries = _Entries(evidence, rows, np.flatnonzero(usable & (rows != UNKNOWN)), len(modelled))
    vocabulary = vocabulary_of(evidence.names, recipe)
    if evidence.counted:
        return _from_counts(entries, vocabulary, recipe)
    return _from_scores(entries, vocabulary, recipe)


class _Entries:
    """The usable entries, grouped by the name that they carry."""

    def __init__(self, evidence: Evidence, rows: Ints, usable: Ints, n_items: int) -> None:
        order = usable[evidence.tags[usable].argsort(kind="stable")]
        self.rows, self.amounts = rows[order], evidence.amounts[order]
        self.sizes = np.bincount(evidence.tags[usable], minlength=len(evidence.names))
        self.n_items = n_items
        self._starts = np.append(0, self.sizes.cumsum())

    def of(self, names: list[int]) -> tuple[Ints, Floats]:
        spans = [slice(*self._starts[name : name + 2]) for name in names]
        return (
            np.concatenate([self.rows[span] for span in spans]),
            np.concatenate([self.amounts[span] for span in spans]),
        )

    def total_by_item(self, names: list[int]) -> Floats:
        counts = np.isin(np.arange(len(self.sizes)), names).repeat(self.sizes)
        return np.bincount(self.rows, self.amounts * counts, self.n_items).astype(np.float64)


def _from_scores(entries: _Entries, vocabulary: Vocabulary, recipe: Recipe) -> TagScores:
    """Of synonyms and repeats, the highest score stands."""
    kept = _commonest(entries, vocabulary, recipe, MAX_SCORED_TAGS)
    scores = np.full((len(kept), entries.n_items), np.nan, np.float32)
    for tag_scores, sources in zip(scores, kept.values(), strict=True):
        np.fmax.at(tag_scores, *entries.of(sources))
    if recipe.missing_is_zero:
        missing = np.isnan(scores)
        scores[missing & ~missing.all(axis=0)] = 0
    return TagScores(list(kept), scores)


def _from_counts(entries: _Entries, vocabulary: Vocabulary, recipe: Recipe) -> TagScores:
    """A tag's share of an item's counts, on a log scale that its 98th percentile tops."""
    totals = entries.total_by_item(list(chain.from_iterable(vocabulary.values())))
    fewest_items = np.clip(entries.n_items // 200, 2, 15)
    scores = {}
    for name, sources in _commonest(entries, vocabulary, recipe, MAX_COUNTED_TAGS).items():
        rows, counts = entries.of(sources)
        shares = np.bincount(rows, counts, entries.n_items) / (totals + PRIOR_COUNT)
        present = shares[shares > 0]
        if len(present) >= fewest_items:
            knee, top = np.median(present) / 2, np.percentile(present, 98)
            scaled = np.minimum(1, np.log1p(shares / knee) / np.log1p(top / knee))
            scores[name] = np.where(totals > 0, scaled, np.nan).astype(np.float32)
    matrix = np.array(list(scores.values()), np.float32).reshape(len(scores), entries.n_items)
    return TagScores(list(scores), matrix)


def _commonest(entries: _Entries, tags: Vocabulary, recipe: Recipe, limit: int) -> Vocabulary:
    """The tags with the most entries, and before them those that the recipe defines."""
    sizes = entries.sizes.tolist()
    size = {name: sum(sizes[source] for source in sources) for name, sources in tags.items()}
    defined = {*recipe.synonyms, *recipe.genre_tags}
    ranked = sorted(filter(size.get, tags), key=lambda name: (name not in defined, -size[name]))
    return {name: tags[name] for name in sorted(ranked[:limit])}
