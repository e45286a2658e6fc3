"""The ratings table in, each user's history out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Histories
from engine.data.ids import UNKNOWN, in_id_order, rows_of, tidy_id
from engine.data.scale import top_of_scale
from engine.data.source_files import SourceFiles
from engine.data.tables.table import Coded, Table
from engine.errors import SteerError

MIN_USERS = 10
MIN_ITEMS = 10


@dataclass(frozen=True, eq=False)
class Ratings:
    modelled: Ints  # ascending positions, among the listed ids, of the items with enough ratings
    user_ids: list[str]
    histories: Histories  # its item rows count along `modelled`
    dropped: dict[str, int]


def read_ratings(files: SourceFiles, item_ids: Sequence[str]) -> Ratings:
    recipe, table = files.recipe, files.open("ratings")
    users, items, stars = _columns(table, recipe.best_rating)
    item_rows = items.mapped(rows_of(items.values, item_ids))
    listed = item_rows != UNKNOWN
    if not listed.any():
        raise table.fault(
            table.require("item"),
            items.values[items.codes[0]],
            f"is not an id in {recipe.files['items']}, and nor is any other",
            "Both files must use the same ids.",
        )
    user_ids = in_id_order(set(map(tidy_id, users.values)))
    user_rows = users.mapped(rows_of(users.values, user_ids))
    del users, items
    everyone = _histories(
        user_rows[listed], item_rows[listed], stars[listed], len(user_ids), len(item_ids)
    )
    del user_rows, item_rows, stars

    enough = everyone.item_counts >= recipe.min_item_ratings
    kept = everyone.keep(enough[everyone.items])
    active, modelled = np.flatnonzero(kept.lengths), np.flatnonzero(enough)
    if len(active) < MIN_USERS or len(modelled) < MIN_ITEMS:
        raise SteerError(
            f"{table.path} is too little to train on: {len(modelled)} {recipe.nouns} have "
            f"{recipe.min_item_ratings} ratings or more, from {len(active)} users.",
            f"It takes {MIN_ITEMS} {recipe.nouns} and {MIN_USERS} users. "
            "Add ratings, or lower min_item_ratings in a recipe.",
        )
    new_rows = (np.cumsum(enough) - 1).astype(np.int32)
    starts = np.append(kept.starts[active], len(kept.items))
    histories = Histories(starts, new_rows[kept.items], kept.stars, len(modelled))
    rare = f"{recipe.nouns} with fewer than {recipe.min_item_ratings} ratings"
    dropped = {
        f"ratings of unknown {recipe.nouns}": int((~listed).sum()),
        "repeated ratings": int(listed.sum()) - len(everyone.items),
        rare: len(item_ids) - len(modelled),
        f"ratings of {rare}": len(everyone.items) - len(kept.items),
        "users left with no ratings": sum(map(bool, user_ids)) - len(active),
    }
    return Ratings(modelled, [user_ids[row] for row in active], histories, dropped)


def _columns(table: Table, best_rating: float | None) -> tuple[Coded, Coded, Floats]:
    ids = [table.require("user"), table.require("item")]
    if (column := table.find("rating")) is None:
        (users, items), _ = table.arrays(ids)
        return users, items, np.full(len(users.codes), np.nan, np.float32)
    (users, items), (ratings,) = table.arrays(ids, [column])
    top = top_of_scale(table, {column: ratings}, best_rating, "best_rating")
    return users, items, np.maximum(ratings * np.float32(5) / np.float32(top), 0)


def _histories(users: Ints, items: Ints, stars: Floats, n_users: int, n_items: int) -> Histories:
    """A repeated pair keeps its highest rating, which does not depend on the order of the rows."""
    pairs = users.astype(np.int64)
    pairs *= n_items
    pairs += items
    order = pairs.argsort()
    pairs, stars = pairs[order], stars[order]
    del order
    first = np.append(True, pairs[1:] != pairs[:-1])
    if not first.all():
        pairs, stars = pairs[first], np.fmax.reduceat(stars, np.flatnonzero(first))
    starts = pairs.searchsorted(np.arange(n_users + 1) * n_items)
    pairs %= n_items
    return Histories(starts, pairs.astype(np.int32), stars, n_items)
