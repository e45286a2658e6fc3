"""Finds the separator and the header of a delimited file."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from engine.data.tables.header import columns_by_name
from engine.data.tables.rows import HEADERLESS_SEPARATOR, MAX_ROW_LINES, split_rows
from engine.data.text import clean

SEPARATORS = (",", "\t", ";", "|")
SAMPLE_ROWS = 60


@dataclass(frozen=True)
class Dialect:
    separator: str
    header: list[str]
    header_line: int  # counted from 1; 0 where the file has none

    @property
    def quote(self) -> str:
        return "" if self.separator == HEADERLESS_SEPARATOR else '"'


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
