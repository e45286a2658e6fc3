"""A table small enough to hold as text: its rows come one by one, with the damaged ones marked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from engine.data.tables.dialect import SEPARATORS, Dialect, sniff
from engine.data.tables.header import Columns, columns_by_name
from engine.data.tables.rows import filled_lines, split_rows, trimmed, unwrapped
from engine.data.text import clean, squeezed

MAX_PREAMBLE = 30  # lines down to the header that are not blank
MAX_HEADER_LENGTH = 4000


@dataclass(frozen=True)
class NamedRow:
    number: int  # from 1, without the header and blank rows
    cells: list[str]  # at least one for each column
    columns: Columns
    damaged: bool  # it has more cells than the header

    def get(self, *names: str) -> str:
        """The first of these cells that holds anything, as plain text."""
        # Of two columns with one name, the later counts.
        cells = (self.cells[self.columns[name][-1]] for name in names if name in self.columns)
        return next(filter(None, map(clean, cells)), "")

    def has(self, *names: str) -> bool:
        return any(name in self.columns for name in names)


@dataclass(frozen=True)
class SmallTable:
    dialect: Dialect
    lines: list[str]

    @property
    def columns(self) -> Columns:
        return columns_by_name(_header_of(self.dialect))

    def rows(self) -> Iterator[NamedRow]:
        header, columns = _header_of(self.dialect), self.columns
        width, first_name = len(header), squeezed(header[0])
        body, number = self.lines[self.dialect.header_line :], 0
        for _, written in split_rows(body, self.dialect.separator, width):
            cells = trimmed(unwrapped(written, width))
            repeats_header = (
                cells and squeezed(cells[0]) == first_name and columns_by_name(cells) == columns
            )
            if not repeats_header:
                number += 1
                padding = [""] * (width - len(cells))
                yield NamedRow(number, cells + padding, columns, damaged=len(cells) > width)


def find_table(text: str, is_header: Callable[[Columns], object]) -> SmallTable | None:
    """The table under the first line that `is_header` knows, whatever separates its cells."""

    def likeness(dialect: Dialect) -> float:
        # On one line commas come first: under another separator their row looks wrapped.
        lateness = dialect.header_line * len(SEPARATORS) + SEPARATORS.index(dialect.separator)
        return 1 / lateness if is_header(columns_by_name(_header_of(dialect))) else 0

    lines = filled_lines(text)
    sample = [line[:MAX_HEADER_LENGTH] for line in lines[:MAX_PREAMBLE]]
    # Line by line, so that no stray quotes around the header can hide it.
    dialect = sniff(sample, likeness, max_row_lines=1)
    return SmallTable(dialect, lines) if dialect and likeness(dialect) else None


def _header_of(dialect: Dialect) -> list[str]:
    return trimmed(unwrapped(dialect.header, 2))
