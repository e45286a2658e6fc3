"""Finds the separator and the header of a delimited file."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from engine.data.tables.header import columns_by_name
from engine.data.tables.rows import HEADERLESS_SEPARATOR, MAX_ROW_LINES, split_rows, trimmed
from engine.data.text import clean

SEPARATORS = (",", "\t", ";", "|")
SAMPLE_ROWS = 60

_NUMBER = re.compile(r"\s*[0-9]+(?:[.,][0-9]+)?\s*")


@dataclass(frozen=True)
class Dialect:
    separator: str
    header: list[str]
    header_line: int  # counted from 1; 0 where the file has none
    plain_quotes: bool = False  # a quote is only a character

    @property
    def quote(self) -> str:
        return "" if self.plain_quotes or self.separator == HEADERLESS_SEPARATOR else '"'


Likeness = Callable[[Dialect], float]  # how much a row looks like the header wanted; 0 if not


def sniff(
    sample: Sequence[str], likeness: Likeness, max_row_lines: int = MAX_ROW_LINES
) -> Dialect | None:
    """The reading of these lines with the likeliest header, and the rows most alike in width.

    DuckDB's own sniffer cannot use the names, and takes a title padded with commas for the header.
    """
    readings = [_reading(sample, separator, likeness, max_row_lines) for separator in SEPARATORS]
    found = [reading for reading in readings if reading]
    return max(found, key=lambda reading: reading[0])[1] if found else None


def headerless(sample: Sequence[str], columns: Sequence[str]) -> Dialect | None:
    """For a file whose columns go by their order. It starts at the first row that has a number."""

    def records(separator: str) -> list[tuple[int, list[str]]]:
        rows = islice(split_rows(sample, separator, max_row_lines=1), SAMPLE_ROWS)
        return [
            (line, cells)
            for line, cells in rows
            if len(trimmed(cells)) >= min(len(columns), 3)
            and any(_NUMBER.fullmatch(cell) for cell in cells)
        ]

    separator = max(SEPARATORS, key=lambda separator: len(records(separator)))
    if not (rows := records(separator)):
        return None
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    return Dialect(separator, [*columns, *[""] * width][:width], rows[0][0] - 1)


def has_bare_quotes(text: str, separator: str) -> bool:
    """Whether some cell has a quote where CSV would not, as in `"Weird Al" Yankovic`."""
    if separator not in "\t|" or '"' not in text:
        return False
    edge = re.escape(separator) + "\n"
    cells = re.findall(rf'(?<![^{edge}]) *+("(?:[^"]|"")*+") *(?![^{edge}])', text)
    swallows_rows = any("\n" in cell and separator in cell for cell in cells)
    return swallows_rows or sum(cell.count('"') for cell in cells) < text.count('"')


def _reading(
    sample: Sequence[str], separator: str, likeness: Likeness, max_row_lines: int
) -> tuple[tuple[float, int], Dialect] | None:
    first = list(islice(split_rows(sample, separator, max_row_lines=max_row_lines), SAMPLE_ROWS))
    if not first:
        return None
    width, agreeing = Counter(len(cells) for _, cells in first).most_common(1)[0]

    def merit(dialect: Dialect) -> tuple[float, bool]:
        full = 2 * len(columns_by_name(dialect.header).keys() - {""}) > width
        return likeness(dialect), full

    candidates = (Dialect(separator, list(map(clean, cells)), line) for line, cells in first)
    best = max(candidates, key=merit)
    return (likeness(best), agreeing if width > 1 else 0), best
