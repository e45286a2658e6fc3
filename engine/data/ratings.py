"""The ratings table in, each user's history out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import FullCounts, Histories
from engine.data.ids import UNKNOWN, in_id_order, rows_of, tidy_id
from engine.data.recipe import Recipe
from engine.data.scale import top_of_scale
from engine.data.source_files import SourceFiles
from engine.data.tables.cells import Coded
from engine.data.tables.table import Table
from engine.errors import SteerError

MIN_USERS = 10
MIN_ITEMS = 10
IDLE_USERS = "users left with no ratings"
STEPS_PER_STAR = 10_000  # five stars, and one more step for “no rating”, fit in 16 bits


@dataclass(frozen=True, eq=False)
class Ratings:
    modelled: Ints  # ascending positions, among the listed ids, of the items with enough ratings
    user_ids: list[str]
    histories: Histories  # its item rows count along `modelled`
    dropped: dict[str, int]
    full_counts: FullCounts | None = None  # present where `histories` is a sample

    def narrowed(self, kept: Bools, others: str) -> "Ratings":
        """Only the `kept` items, and the users who rated any. `others` names the rest."""
        before = self.histories
        after = before if kept.all() else before.keep(kept[before.items])
        active = np.flatnonzero(after.lengths)
        starts = np.append(after.starts[active], len(after.items))
        new_rows = (np.cumsum(kept) - 1).astype(np.int32)
        lost = {
            others: int((~kept).sum()),
            f"ratings of {others}": len(before.items) - len(after.items),
            IDLE_USERS: self.dropped.get(IDLE_USERS, 0) + len(before) - len(active),
        }
        return Ratings(
            self.modelled[kept],
            [self.user_ids[row] for row in active],
            Histories(starts, new_rows[after.items], after.stars, int(kept.sum())),
            self.dropped | lost,
        )


def read_ratings(files: SourceFiles, item_ids: Sequence[str]) -> Ratings:
    recipe, table = files.recipe, files.open("ratings")
    users, items, stars = _columns(table, recipe.best_rating)
    item_rows = files.item_rows(table, items, item_ids)
    listed = item_rows != UNKNOWN
    user_ids = in_id_order(set(map(tidy_id, users.values)) - {""})
    pairs = users.mapped(rows_of(users.values, user_ids)).astype(np.int64)
    pairs *= len(item_ids)
    pairs += item_rows
    del users, items, item_rows
    everyone = _histories(pairs[listed], stars[listed], len(user_ids), len(item_ids))
    del pairs, stars
    dropped = unused_rows(recipe, len(listed), int(listed.sum()), len(everyone.items))
    ratings = Ratings(np.arange(len(item_ids)), user_ids, everyone, dropped).narrowed(
        everyone.item_counts >= recipe.min_item_ratings, rare_items(recipe)
    )
    refuse_too_little(recipe, len(ratings.modelled), len(ratings.user_ids))
    return ratings


def unused_rows(recipe: Recipe, rows: int, listed: int, distinct: int) -> dict[str, int]:
    return {
        f"ratings of unknown {recipe.nouns}": rows - listed,
        "repeated ratings": listed - distinct,
    }


def rare_items(recipe: Recipe) -> str:
    return f"{recipe.nouns} with fewer than {recipe.min_item_ratings} ratings"


def refuse_too_little(recipe: Recipe, items: int, users: int) -> None:
    if users < MIN_USERS or items < MIN_ITEMS:
        raise SteerError(
            f"{recipe.path / recipe.files['ratings']} is too little to train on: {items} "
            f"{recipe.nouns} have {recipe.min_item_ratings} ratings or more, from {users} users.",
            f"It takes {MIN_ITEMS} {recipe.nouns} and {MIN_USERS} users. "
            "Add ratings, or lower min_item_ratings in a recipe.",
        )


def _columns(table: Table, best_rating: float | None) -> tuple[Coded, Coded, Floats]:
    ids = [table.require("user"), table.require("item")]
    if (column := table.find("rating")) is None:
        (users, items), _ = table.arrays(ids)
        return users, items, np.full(len(users.codes), np.nan, np.float32)
    (users, items), (ratings,) = table.arrays(ids, [column])
    top = top_of_scale(table, {column: ratings}, best_rating, "best_rating")
    return users, items, np.maximum(ratings * np.float32(5 / top), 0)


def _histories(pairs: Ints, stars: Floats, n_users: int, n_items: int) -> Histories:
    """A repeated pair keeps its highest rating, which does not depend on the order of the rows.

    `pairs` is user × n_items + item, and is overwritten. With the rating in its low bits, one sort
    in place does it all, several times faster than sorting by index.
    """
    pairs <<= 16
    pairs |= np.fmax(np.rint(stars * STEPS_PER_STAR) + 1, 0).astype(np.uint16)
    pairs.sort()
    steps = pairs.astype(np.uint16)
    pairs >>= 16
    last = np.append(pairs[1:] != pairs[:-1], True)
    pairs, steps = pairs[last], steps[last]
    starts = pairs.searchsorted(np.arange(n_users + 1) * n_items)
    pairs %= n_items
    stars = np.where(steps > 0, (steps - np.float32(1)) / STEPS_PER_STAR, np.nan)
    return Histories(starts, pairs.astype(np.int32), stars, n_items)
