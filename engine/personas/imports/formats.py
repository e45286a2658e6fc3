"""Each service's export: the columns by which it is known, and what a row of it says."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from engine.data.tables.small import NamedRow
from engine.personas.imports.cells import (
    imdb_key,
    is_blank,
    isbn_key,
    number_key,
    other_medium,
    rating_in,
    unread_shelf,
    whole_number,
)
from engine.personas.imports.record import Kind, Record
from engine.personas.titles import split_year

UNREADABLE = "unreadable row"


@dataclass(frozen=True)
class Format:
    source: str
    kind: Kind | None
    best_rating: float
    rating_columns: tuple[str, ...]
    signature: tuple[str, ...]  # a header has one column of each group; the others may be gone
    describe: Callable[[NamedRow, bool], Record]  # takes the row, and whether it has a rating

    def fits(self, columns: Collection[str]) -> bool:
        return all(any(name in columns for name in names.split()) for names in self.signature)

    def read(self, row: NamedRow) -> Record:
        cell = row.get(*self.rating_columns)
        rating = rating_in(cell)
        readable = rating is not None and rating <= self.best_rating
        rating = rating if readable and rating else None  # 0 means unrated
        record = self.describe(row, rating is not None)
        if row.damaged or not (record.title or any(record.keys)):
            return Record(row.number, record.title, skip=UNREADABLE)
        return replace(
            record,
            keys=tuple(filter(None, record.keys)),
            rating=rating,
            rating_unreadable=not readable and not is_blank(cell),
        )


def _book(row: NamedRow, rated: bool) -> Record:
    shelves = ("exclusiveshelf", "readstatus")
    if row.has(*shelves):
        skip = unread_shelf(row.get(*shelves), rated=rated)
    else:  # the column was deleted, but Goodreads repeats an unread book's shelf among the others
        others = row.get("bookshelves").split(",")
        skip = max(unread_shelf(shelf, rated=True) for shelf in others)
    return Record(
        row.number,
        row.get("title"),
        year=whole_number(row.get("originalpublicationyear")),
        authors=_authors(row),
        credit=row.get("author", "authors", "authorlf"),
        keys=(
            number_key("goodreads", row.get("bookid")),
            *(isbn_key(row.get(name)) for name in ("isbn13", "isbn", "isbnuid")),
        ),
        skip=skip,
    )


def _letterboxd(row: NamedRow, rated: bool) -> Record:
    year = whole_number(row.get("year"))
    skip = "list" if row.has("position") else ""
    return Record(row.number, row.get("name"), year, skip=skip, year_expected=row.has("year"))


def _imdb(row: NamedRow, rated: bool) -> Record:
    return Record(
        row.number,
        row.get("title", "originaltitle"),
        year=whole_number(row.get("year")),
        keys=(imdb_key(row.get("const")) or imdb_key(row.get("url")),),
        skip="watchlist" if row.has("position") and not rated else "",
        other_medium=other_medium(row.get("titletype")),
        sole_evidence=("imdb",) if row.has("const", "url") else (),
        year_expected=row.has("year"),
    )


def _movielens(row: NamedRow, rated: bool) -> Record:
    return Record(
        row.number,
        row.get("title"),
        keys=(
            number_key("movielens", row.get("movieid")),
            imdb_key(row.get("imdbid")),
        ),
        skip="" if row.has("rating") else "wishlist",
        sole_evidence=("movielens", "imdb"),
    )


def _own_table(row: NamedRow, rated: bool) -> Record:
    title = row.get("title", "name", "film", "movie", "book")
    imdb = imdb_key(row.get("imdbid"))
    return Record(
        row.number,
        title,
        year=whole_number(row.get("year")) or split_year(title)[1],
        authors=_authors(row),
        credit=row.get("author", "authors", "authorlf"),
        keys=(imdb, isbn_key(row.get("isbn13", "isbn"))),
        sole_evidence=("imdb",) if imdb else (),
    )


def _authors(row: NamedRow) -> tuple[str, ...]:
    names = row.get("author", "authors", "authorlf")
    # “Austen, Jane” is one person and “Neil Gaiman, Terry Pratchett” two, so both are tried.
    listed = [name.strip() for name in names.split(",")]
    turned = [f"{listed[1]} {listed[0]}"] if len(listed) == 2 else []
    return tuple(filter(None, listed + turned))


LETTERBOXD = Format(
    "Letterboxd",
    "film",
    5,
    ("rating",),
    ("name", "letterboxduri position date", "letterboxduri year"),
    _letterboxd,
)
OWN_TABLE = Format(
    "title list",
    None,
    10,
    ("rating", "myrating", "yourrating", "stars", "score"),
    ("title name film movie book",),
    _own_table,
)
SERVICES = (
    Format(
        "StoryGraph",
        "book",
        5,
        ("starrating",),
        ("title isbnuid", "readstatus starrating isbnuid"),
        _book,
    ),
    Format(
        "Goodreads",
        "book",
        5,
        ("myrating",),
        (
            "title bookid",
            "myrating exclusiveshelf",
            "bookid author authorlf isbn isbn13 exclusiveshelf",
        ),
        _book,
    ),
    Format(
        "IMDb",
        "film",
        10,
        ("yourrating", "yourated"),
        (
            "const title",
            "yourrating yourated titletype position",
            "const titletype imdbrating daterated",
        ),
        _imdb,
    ),
    Format(
        "MovieLens",
        "film",
        5,
        ("rating",),
        (
            "movieid imdbid",
            "title averagerating tmdbid",
            "rating averagerating",
            "movieid averagerating",
        ),
        _movielens,
    ),
    LETTERBOXD,
)


def service_of(columns: Collection[str]) -> Format | None:
    return next((service for service in SERVICES if service.fits(columns)), None)
