"""Finds the separator and the header of a delimited file."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from engine.data.text import clean, squeezed

SEPARATORS = (",", "\t", ";", "|")
HEADERLESS_SEPARATOR = "::"
SAMPLE_ROWS = 60

Row = tuple[int, list[str]]  # the line on which it ends, and its cells


@dataclass(frozen=True)
class Dialect:
    separator: str
    header: list[str]
    header_line: int  # counted from 1; 0 where the file has none

    @property
    def quote(self) -> str:
        return "" if self.separator == HEADERLESS_SEPARATOR else '"'


def sniff(sample: str, known: Collection[str]) -> Dialect | None:
    """The reading under which a row holds most `known` names, and the rows agree most in width.

    DuckDB's own sniffer cannot use the names, and takes a title padded with commas for the header.
    """
    readings = [_reading(sample, separator, known) for separator in SEPARATORS]
    found = [reading for reading in readings if reading]
    return max(found, key=lambda reading: reading[0])[1] if found else None


def rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that are not blank, up to the first that cannot be split."""
    if separator == HEADERLESS_SEPARATOR:
        yield from enumerate((line.rstrip("\r\n").split(separator) for line in lines), 1)
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
    except csv.Error:
        return


def _reading(
    sample: str, separator: str, known: Collection[str]
) -> tuple[tuple[int, int], Dialect] | None:
    first = list(islice(rows(io.StringIO(sample, newline=None), separator), SAMPLE_ROWS))
    if not first:
        return None
    width, agreeing = Counter(len(cells) for _, cells in first).most_common(1)[0]

    def header_likeness(row: Row) -> tuple[int, bool]:
        names = {squeezed(cell) for cell in row[1]} - {""}
        full = 2 * len(names) > width
        return len(names.intersection(known)) if len(row[1]) > 1 else 0, full

    line, cells = max(first, key=header_likeness)
    merit = header_likeness((line, cells))[0], agreeing if width > 1 else 0
    return merit, Dialect(separator, [clean(cell) for cell in cells], line)
