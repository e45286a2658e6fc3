"""A recipe in, a Dataset out."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.data.dataset import Dataset, TagScores
from engine.data.embeddings import saved
from engine.data.embeddings.coverage import covered
from engine.data.ids import UNKNOWN
from engine.data.items import Item, Listing, catalogue_of
from engine.data.ratings import Ratings, rare_items, read_ratings
from engine.data.recipe import Recipe
from engine.data.source_files import SourceFiles
from engine.data.sources import book_genome, goodbooks, movielens, own
from engine.data.tables.opening import table_reader
from engine.data.tags.evidence import read_evidence
from engine.data.tags.genres import genres_from_tags, with_genres
from engine.data.tags.scores import score_tags
from engine.data.tags.themes import with_themes
from engine.errors import SteerError
from engine.progress import Progress, silent

RatingsReader = Callable[[SourceFiles, list[str]], Ratings]

ITEM_READERS: dict[str, Callable[[SourceFiles], Listing]] = {
    "book-genome": book_genome.read_items,
    "goodbooks": goodbooks.read_items,
    "movielens": movielens.read_items,
    "own": own.read_items,
}


def read_dataset(
    recipe: Recipe, progress: Progress = silent, ratings_reader: RatingsReader = read_ratings
) -> Dataset:
    """Reads the recipe's files. The result does not depend on the order of their rows."""
    with table_reader() as reader:
        files = SourceFiles(recipe, reader)
        progress(f"Reading {recipe.nouns}", None)
        listed, repeats = ITEM_READERS[recipe.source](files)
        progress("Reading ratings", None)
        item_ids = [item.id for item in listed]
        ratings = ratings_reader(files, item_ids)
        often_rated = ratings.modelled
        if recipe.embeddings:
            progress("Reading factors", None)
            ratings = covered(ratings, saved.read_items(recipe.embeddings), item_ids, recipe)
        progress("Reading tags", None)
        tags, placed, dropped_tags = _read_tags(files, listed, ratings.modelled)

    n_rated, rows = len(ratings.modelled), np.concatenate([ratings.modelled, placed])
    modelled = [listed[row] for row in rows]
    tags = with_genres(with_themes(tags, modelled), modelled, n_rated, recipe)
    if not tags.names:
        raise SteerError(
            f"{recipe.path} has no tags or genres on its rated {recipe.nouns}, "
            "so there is nothing to make dials from.",
            "Add tags.csv (item, tag, and a score or a count), "
            f"or a genres column to {recipe.files['items']}.",
        )
    others = [listed[row] for row in np.setdiff1d(np.arange(len(listed)), rows)]
    dropped = {f"repeated {recipe.nouns}": repeats, **ratings.dropped, **dropped_tags}
    dropped[rare_items(recipe)] -= len(np.setdiff1d(placed, often_rated))
    return Dataset(
        catalogue=catalogue_of(genres_from_tags(modelled, tags, recipe) + others),
        user_ids=ratings.user_ids,
        histories=ratings.histories,
        tags=replace(tags, scores=np.ascontiguousarray(tags.scores[:, :n_rated])),
        dropped={what: count for what, count in dropped.items() if count},
        full_counts=ratings.full_counts,
        unrated_scores=np.ascontiguousarray(tags.scores[:, n_rated:]) if len(placed) else None,
    )


def _read_tags(
    files: SourceFiles, listed: list[Item], modelled: Ints
) -> tuple[TagScores, Ints, dict[str, int]]:
    if "tags" not in files:
        return TagScores([], np.empty((0, len(modelled)), np.float32)), modelled[:0], {}
    evidence = read_evidence(files, [item.tagged_as or item.id for item in listed])
    dropped = {
        f"tags of unknown {files.recipe.nouns}": int((evidence.items == UNKNOWN).sum()),
        "negative tag counts": int((evidence.amounts < 0).sum()),
    }
    return *score_tags(evidence, modelled, len(listed), files.recipe), dropped
