"""Splits that no seed draws: by time, or as a table of held-out ratings says.

Meng, McCreadie, Macdonald and Ounis (2020) show how much a ranking of methods rests on the split.
"""

from pathlib import Path

import numpy as np

from engine.arrays import Floats, Ints
from engine.cache.store import digest
from engine.data.columns import DAT_COLUMNS, SPELLINGS
from engine.data.dataset import Dataset, Histories
from engine.data.ids import UNKNOWN, rows_of
from engine.data.recipe import Recipe
from engine.data.scale import top_of_scale
from engine.data.source_files import SourceFiles
from engine.data.tables.cells import Coded
from engine.data.tables.opening import table_reader
from engine.data.tables.table import Table
from engine.errors import SteerError
from engine.experiments import times
from engine.experiments.context import FixedSplit
from engine.experiments.phrases import counted
from engine.model.holdout import HELD_OUT_SHARE, Split


def by_time(recipe: Recipe, dataset: Dataset) -> FixedSplit:
    """Holds out the latest fifth of every user's items. An item rated twice has its first time."""

    with table_reader() as reader:
        table = SourceFiles(recipe, reader).open("ratings", time=times.SPELLINGS)
        if (column := table.find("time")) is None:
            raise SteerError(
                f"{table.path} has no column of times, so it cannot be split by time.",
                "Add one called “timestamp” or “date”, or use --split random.",
            )
        ids = [table.require("user"), table.require("item")]
        (users, items), moments = times.rows_with_times(table, ids, column)
    histories, pairs = dataset.histories, _pairs(dataset, users, items)
    when, entries = np.full(len(histories.items), np.nan), _entries(histories, pairs)
    np.fmin.at(when, entries[entries != UNKNOWN], moments[entries != UNKNOWN])
    undated = np.isnan(when)
    if undated.all() or not np.ptp(when[~undated]):
        problem = f"The times in {table.path} do not differ, so it cannot be split by time."
        raise SteerError(problem, "Fill them in, or use --split random.")

    # Equal times are shuffled, always alike: the order of ids often follows age or popularity.
    ties = np.random.default_rng(0).random(len(when))
    order = np.lexsort((ties, np.nan_to_num(when, nan=-1), histories.owners))
    from_last = np.repeat(histories.starts[1:], histories.lengths) - np.arange(len(when))
    held = np.zeros(len(when), bool)
    held[order] = from_last <= np.rint(histories.lengths * HELD_OUT_SHARE)[histories.owners]
    held &= ~undated
    if not held.any():
        problem = "No user has the three ratings that it takes to hold the latest out."
        raise SteerError(problem, "Give the held-out ratings with --test.")
    about = f"By time: the latest 20% of each user's {recipe.nouns} are held out."
    if undated.any():
        about += f" With no time, {counted(int(undated.sum()), 'rating')} count as the oldest."
    parts = Split(histories.keep(~held), histories.keep(held))
    return FixedSplit("time", parts, about, {"undated": int(undated.sum())})


def from_table(recipe: Recipe, dataset: Dataset, test: Path) -> FixedSplit:
    """Holds out the rows of `test`. Those that the data has too are taken out of training."""

    with table_reader() as reader:
        files = SourceFiles(recipe, reader)
        named, usual = files.spellings("ratings"), SPELLINGS["ratings"]
        spellings = {role: (*named[role], *usual[role]) for role in usual}
        table = reader.open_member(test.parent, test.name, spellings, DAT_COLUMNS["ratings"])
        users, items, stars = _test_rows(files, table)
    histories, pairs = dataset.histories, _pairs(dataset, users, items)
    known = pairs != UNKNOWN
    entries = _entries(histories, pairs)
    trained = np.ones(len(histories.items), bool)
    trained[entries[entries != UNKNOWN]] = False
    train = histories if trained.all() else histories.keep(trained)
    known &= train.lengths[pairs // histories.n_items] > 0
    if not known.any():
        raise SteerError(
            f"No row of {table.path} names a user and a {recipe.noun} that are in training.",
            "It must use the data's own ids, and leave its users some ratings to train on.",
        )
    held_out = _histories(pairs[known], stars[known], histories)
    shared, unknown = int((~trained).sum()), int((~known).sum())
    about = f"From {table.path.name}: {counted(len(held_out.items), 'rating')} held out."
    if shared:
        about += f" The data has {shared:,} of its rows too, which are taken out of training."
    if unknown:
        about += f" Left out: {counted(unknown, 'row')} whose user or {recipe.noun} is untrained."
    facts: dict[str, str | int] = {
        "hash": digest(held_out.starts.astype("<i8"), held_out.items, held_out.stars),
        "taken_out_of_training": shared,
        "unknown_rows": unknown,
    }
    return FixedSplit("file", Split(train, held_out), about, facts)


def _test_rows(files: SourceFiles, table: Table) -> tuple[Coded, Coded, Floats]:
    """Stars go by the scale of the training ratings: a small test set may lack its top."""

    ids, column = [table.require("user"), table.require("item")], table.find("rating")
    (users, items), ratings = table.arrays(ids, [] if column is None else [column])
    training = files.open("ratings")
    if column is None or (own := training.find("rating")) is None:
        return users, items, np.full(len(users.codes), np.nan, np.float32)
    _, (seen,) = training.arrays([training.require("user")], [own])
    both = {column: np.concatenate([ratings[0], seen])}
    top = top_of_scale(table, both, files.recipe.best_rating, "best_rating")
    return users, items, np.maximum(ratings[0] * np.float32(5 / top), 0)


def _pairs(dataset: Dataset, users: Coded, items: Coded) -> Ints:
    """For each row, user × items + item; UNKNOWN where the model lacks either."""
    user = users.mapped(rows_of(users.values, dataset.user_ids)).astype(np.int64)
    item = items.mapped(rows_of(items.values, dataset.catalogue.ids))
    modelled = (user != UNKNOWN) & (item != UNKNOWN) & (item < dataset.n_items)
    return np.where(modelled, user * dataset.n_items + item, UNKNOWN)


def _entries(histories: Histories, pairs: Ints) -> Ints:
    """Where each pair stands in `histories`, or UNKNOWN."""
    own = histories.owners.astype(np.int64) * histories.n_items + histories.items
    at = np.minimum(own.searchsorted(pairs), len(own) - 1)
    return np.where(own[at] == pairs, at, UNKNOWN)


def _histories(pairs: Ints, stars: Floats, like: Histories) -> Histories:
    """A repeated pair keeps its highest rating, as in the data."""
    distinct, which = np.unique(pairs, return_inverse=True)
    best = np.full(len(distinct), np.nan, np.float32)
    np.fmax.at(best, which, stars)
    starts = distinct.searchsorted(np.arange(len(like) + 1) * like.n_items)
    return Histories(starts, (distinct % like.n_items).astype(np.int32), best, like.n_items)
