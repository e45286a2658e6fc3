"""The one shape that every export is read into."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["film", "book"]


@dataclass(frozen=True)
class Record:
    row: int  # from 1, without the header and blank lines
    title: str
    year: int | None = None
    authors: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # as in `Catalogue.keys`, the most telling first
    rating: float | None = None  # on the file's own scale
    rating_unreadable: bool = False
    skip: str = ""  # why this is not history: "to-read"
    other_medium: str = ""  # "TV Series": explains a miss, but an id can still match
    sole_evidence: tuple[str, ...] = ()  # an item that has such an id is not matched by title
    year_expected: bool = False  # so a film without one is not out yet, and no namesake will do


@dataclass(frozen=True)
class Export:
    file_name: str
    source: str  # "Goodreads"
    kind: Kind | None  # None for a person's own list, which can be of anything
    best_rating: float
    records: list[Record]
