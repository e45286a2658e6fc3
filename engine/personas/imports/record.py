"""The one shape that every export is read into."""

from dataclasses import dataclass, field
from typing import Literal

from engine.personas.titles import split_year, words

Kind = Literal["film", "book"]
WISHED = frozenset({"watchlist", "wishlist", "to-read"})  # reasons to skip that mean “not yet”


@dataclass(frozen=True)
class Record:
    row: int  # from 1, without the header and blank lines
    title: str
    year: int | None = None
    authors: tuple[str, ...] = ()
    credit: str = ""  # the authors as they are written
    keys: tuple[str, ...] = ()  # as in `Catalogue.keys`, the most telling first
    rating: float | None = None  # on the file's own scale
    rating_unreadable: bool = False
    skip: str = ""  # why this is not history: "to-read"
    other_medium: str = ""  # "TV Series": explains a miss, but an id can still match
    sole_evidence: tuple[str, ...] = ()  # an item that has such an id is not matched by title
    year_expected: bool = False  # so a film without one is not out yet, and no namesake will do

    @property
    def label(self) -> str:
        """The title with its author or its year, as the export has them."""
        title = self.title or next(iter(self.keys), "")
        if self.authors:
            return f"{title} by {self.credit or self.authors[0]}"
        return f"{title} ({self.year})" if self.year and not split_year(title)[1] else title

    @property
    def key(self) -> str:
        """The same for this title in a later export, wherever its row is."""
        return " ".join(words(self.label)) or self.label


@dataclass(frozen=True)
class Export:
    file_name: str
    source: str  # "Goodreads"
    kind: Kind | None  # None for a person's own list, which can be of anything
    best_rating: float
    records: list[Record]
    watchlist: list[Record] = field(default_factory=list)  # where it is a file of its own
