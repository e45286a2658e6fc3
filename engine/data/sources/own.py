"""A user's own list of items."""

import re

from engine.data.ids import tidy_id
from engine.data.items import (
    Item,
    Listing,
    authors_in,
    genres_in,
    imdb_keys,
    isbn_keys,
    listing,
    year_in,
)
from engine.data.source_files import SourceFiles
from engine.data.text import clean

_YEAR_AFTER_TITLE = re.compile(r"\(([12][0-9]{3})\)$")


def read_items(files: SourceFiles) -> Listing:
    table = files.open("items")
    optional = map(table.find, ("author", "genres", "year", "imdb", "isbn"))
    records = table.records([table.require("id"), table.require("title"), *optional])
    return listing(table, (_item(*record) for record in records))


def _item(id_: str, title: str, author: str, genres: str, year: str, imdb: str, isbn: str) -> Item:
    title = clean(title)
    dated = _YEAR_AFTER_TITLE.search(title)
    return Item(
        id=tidy_id(id_),
        title=title,
        authors=authors_in(author, ";|"),  # a comma may be that of “Austen, Jane”
        year=year_in(year) or (int(dated[1]) if dated else None),
        genres=genres_in(genres),
        keys=imdb_keys(imdb) + isbn_keys(isbn),
    )
