"""Reads a list that a person typed: one title a line, or a table of their own."""

import re
from collections.abc import Collection, Iterator

from engine.data.tables.rows import filled_lines
from engine.data.tables.small import SmallTable, find_table
from engine.data.text import clean
from engine.personas.imports.formats import OWN_TABLE
from engine.personas.imports.record import Record

_BULLET = re.compile(r"(?:[-*•–]|\d{1,4}[.)])\s+(?:\[[ xX]\]\s+)?")
_CELL_BREAK = re.compile(r"[,;|](?![\s,;|]|\d{3}\b|\d{4}\s*$|$)|\t(?=.*\t\S)")
_KNOWN_COLUMNS = frozenset({"year", "author", "authors", "isbn", "isbn13", "imdbid"})
_SAMPLE = 20  # lines that tell a list from a table


def find_own_table(text: str) -> SmallTable | None:
    return find_table(text, _is_own_header)


def own_scale(records: list[Record]) -> float:
    """A table of one's own does not say what its ratings are out of."""
    return 10 if any((record.rating or 0) > 5 for record in records) else 5


def is_list(text: str) -> bool:
    """In a title a comma is followed by a space; in a table it seldom is."""
    lines = [line.strip() for line in filled_lines(text[:20_000])[:_SAMPLE]]
    tabular = sum(bool(_CELL_BREAK.search(line)) for line in lines)
    return "\0" not in text and tabular * 2 <= len(lines)


def listed_titles(text: str) -> Iterator[Record]:
    lines = [line for line in map(_title_on, filled_lines(text)) if line]
    if lines and lines[0].lower() in ("title", "titles", "name"):
        del lines[0]
    for row, title in enumerate(lines, 1):
        yield Record(row, title)


def _is_own_header(columns: Collection[str]) -> bool:
    telling = _KNOWN_COLUMNS.union(OWN_TABLE.rating_columns)
    return OWN_TABLE.fits(columns) and not telling.isdisjoint(columns)


def _title_on(line: str) -> str:
    title = clean(line).rstrip(",;")
    if title.startswith("# "):
        return ""
    if bullet := _BULLET.match(title):
        title = title[bullet.end() :]
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', title)
    return quoted[1].replace('""', '"') if quoted else title
