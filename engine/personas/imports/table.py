"""Finds the table in a text that a spreadsheet may have saved again."""

import csv
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from engine.data.text import clean, squeezed

SEPARATORS = ",;\t|"
MAX_PREAMBLE = 30  # lines above the header
MAX_HEADER_LENGTH = 4000
MAX_ROW_LINES = 500


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]  # by column name, in lower case without spaces or punctuation
    damaged: bool  # its cells do not line up with the header

    def get(self, *columns: str) -> str:
        """The first of these cells that holds anything, as plain text."""
        return next(filter(None, (clean(self.cells.get(name, "")) for name in columns)), "")

    def has(self, *columns: str) -> bool:
        return any(name in self.cells for name in columns)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    separator: str
    lines: list[str]  # those under the header

    def rows(self) -> Iterator[Row]:
        width, number = len(self.columns), 0
        for cells in self._records():
            repeats_header = squeezed(cells[0]) == self.columns[0] and _names(cells) == self.columns
            if not repeats_header:
                number += 1
                named = dict(zip(self.columns, cells + [""] * width, strict=False))
                yield Row(number, named, damaged=len(_trimmed(cells)) > width)

    def _records(self) -> Iterator[list[str]]:
        at = 0
        while at < len(self.lines):
            cells, used = self._record_at(at)
            at += used
            if _trimmed(cells):
                yield _unwrapped(cells, len(self.columns))

    def _record_at(self, at: int) -> tuple[list[str], int]:
        """The cells that start on this line, and how many lines they take."""
        following = (self.lines[n] for n in range(at, min(at + MAX_ROW_LINES, len(self.lines))))
        reader = csv.reader(following, delimiter=self.separator, skipinitialspace=True)
        try:
            cells = next(reader)
        except csv.Error:  # a cell past the reader's size limit
            return _split(self.lines[at], self.separator), 1
        # A review can span lines, but so does a stray quote, which must not swallow other rows.
        if reader.line_num == 1 or self._is_whole(cells, self.lines[at : at + reader.line_num]):
            return cells, reader.line_num
        return _split(self.lines[at].replace('"', ""), self.separator), 1

    def _is_whole(self, cells: list[str], lines: list[str]) -> bool:
        width = len(self.columns)
        quotes_pair_up = sum(line.count('"') for line in lines) % 2 == 0
        return quotes_pair_up and width // 2 < len(_unwrapped(cells, width))


def find_table(text: str, is_header: Callable[[Collection[str]], object]) -> Table | None:
    """The table under the first line that `is_header` knows, whatever separates its cells."""
    lines = split_lines(text)
    for at, line in enumerate(islice(lines, MAX_PREAMBLE)):
        for separator in SEPARATORS:
            cells = _split(line[:MAX_HEADER_LENGTH], separator)
            if is_header(columns := _names(_unwrapped(cells, 2))):
                return Table(columns, separator, lines[at + 1 :])
    return None


def split_lines(text: str) -> list[str]:
    """Lines that are not blank. Unlike `str.splitlines`, it breaks only where CSV does."""
    return [line + "\n" for line in re.split(r"[\r\n]+", text.lstrip("\ufeff")) if line.strip()]


def _split(line: str, separator: str) -> list[str]:
    line = line.rstrip("\n")[: csv.field_size_limit()]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _unwrapped(cells: list[str], width: int) -> list[str]:
    """A row pasted into a single cell is a comma-separated row inside that cell."""
    if width > 1 and len(_trimmed(cells)) == 1:
        inner = _split(cells[0].replace("\n", " "), ",")
        if len(inner) >= width:
            return inner
    return cells


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def _names(cells: list[str]) -> list[str]:
    return [squeezed(cell) for cell in _trimmed(cells)]
