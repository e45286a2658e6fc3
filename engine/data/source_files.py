"""The tables that a recipe names, opened with the columns that it names."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.arrays import Ints
from engine.data.columns import DAT_COLUMNS, SPELLINGS
from engine.data.ids import UNKNOWN, rows_of
from engine.data.recipe import Recipe
from engine.data.tables.cells import Coded
from engine.data.tables.header import Header, Spellings
from engine.data.tables.opening import TableReader
from engine.data.tables.table import Table


@dataclass(frozen=True)
class SourceFiles:
    recipe: Recipe
    reader: TableReader

    def __contains__(self, kind: str) -> bool:
        return kind in self.recipe.files

    def open(self, kind: str, **more_roles: tuple[str, ...]) -> Table:
        """The "ratings", "items", "tags", "tag_names", "links" or "cards" table."""
        spellings, name = self.spellings(kind, **more_roles), self.recipe.files[kind]
        table = self.reader.open_member(
            self.recipe.path, name, spellings, DAT_COLUMNS.get(kind, ())
        )
        self.require_named(kind, table)
        return table

    def spellings(self, kind: str, **more_roles: tuple[str, ...]) -> Spellings:
        named = self.recipe.columns.get(kind, {})
        chosen = {role: (header,) if header else () for role, header in named.items()}
        return {**SPELLINGS[kind], **more_roles, **chosen}

    def require_named(self, kind: str, table: Header) -> None:
        """A column that the recipe names must be there, even an optional one."""
        named = self.recipe.columns.get(kind, {})
        for role in filter(named.get, named):
            table.require(role)

    def item_rows(self, table: Table, items: Coded, item_ids: Sequence[str]) -> Ints:
        """For each row of `table`, its item's position among `item_ids`, or UNKNOWN."""
        rows = items.mapped(rows_of(items.values, item_ids))
        if (rows == UNKNOWN).all():
            why = f"is not an id in {self.recipe.files['items']}, and nor is any other"
            first = items.values[items.codes[0]]
            raise table.fault(table.require("item"), first, why, "Both must use the same ids.")
        return rows
