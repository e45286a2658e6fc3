"""Splits delimited text into rows, so that a damaged row costs only itself."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee

HEADERLESS_SEPARATOR = "::"  # MovieLens's old files, in which a quote is only a character
MAX_ROW_LINES = 500

Row = tuple[int, list[str]]  # the line on which it ends, and its cells


def lines_of(text: str) -> list[str]:
    """Unlike `str.splitlines`, it breaks only where CSV does."""
    return io.StringIO(text.lstrip("\ufeff"), newline=None).readlines()


def filled_lines(text: str) -> list[str]:
    return [line for line in lines_of(text) if not line.isspace()]


def split_rows(
    lines: Iterable[str], separator: str, width: int = 0, max_row_lines: int = MAX_ROW_LINES
) -> Iterator[Row]:
    """The rows that are not blank. `width` is that of the header, once it is known."""
    rest, line_number = iter(lines), 0
    while (line := next(rest, None)) is not None:
        line_number += 1
        cells = _split_line(line, separator)
        if _ends_inside_quotes(cells):
            rest, ahead = tee(rest)
            cells, more = _spanning_row(line, islice(ahead, max_row_lines - 1), separator, width)
            del ahead  # or it would keep every later line in memory
            line_number += len(list(islice(rest, more)))
        if "".join(cells).strip():
            yield line_number, cells


def leaves_quote_open(line: str, separator: str) -> bool:
    return _ends_inside_quotes(_split_line(line, separator))


def unwrapped(cells: list[str], width: int) -> list[str]:
    """A row pasted into a single cell is a comma-separated row inside that cell."""
    if width > 1 and len(trimmed(cells)) == 1:
        inner = _split_line(cells[0].replace("\n", " "), ",")
        if len(inner) >= width:
            return inner
    return cells


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells with which a spreadsheet pads a row."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def _spanning_row(
    line: str, ahead: Iterator[str], separator: str, width: int
) -> tuple[list[str], int]:
    """The cells that start on `line`, and how many of the lines `ahead` they take."""
    taken: list[str] = []

    def offered() -> Iterator[str]:
        for following in chain([line], ahead):
            taken.append(following)
            yield following

    try:
        cells = _parsed(offered(), separator)
    except csv.Error:  # a cell past the parser's size limit
        return _split_line(line, separator), 0
    # A review can span lines, but so does a stray quote, which must not swallow other rows.
    quotes_pair_up = "".join(taken).count('"') % 2 == 0
    if len(taken) == 1 or (quotes_pair_up and width // 2 < len(unwrapped(cells, width))):
        return cells, len(taken) - 1
    return _split_line(line.replace('"', ""), separator), 0


def _split_line(line: str, separator: str) -> list[str]:
    line, limit = line.rstrip("\r\n"), csv.field_size_limit()
    if separator == HEADERLESS_SEPARATOR or ('"' not in line and len(line) < limit):
        return line.split(separator)
    try:
        return _parsed([line + "\n"], separator)
    except csv.Error:  # a cell past the parser's size limit
        return _parsed([line[:limit]], separator)


def _ends_inside_quotes(cells: list[str]) -> bool:
    """Only there does the parser keep a line's end."""
    return cells[-1].endswith("\n")


def _parsed(lines: Iterable[str], separator: str) -> list[str]:
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True), [])
