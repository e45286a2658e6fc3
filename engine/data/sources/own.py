"""A user's own list of items."""

import re

from engine.data.facts import series_in
from engine.data.ids import tidy_id
from engine.data.items import (
    Item,
    Listing,
    authors_in,
    further_columns,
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
    roles = [table.require("id"), table.require("title"), *optional]
    further = further_columns(table, roles)

    def item(record: tuple[str, ...]) -> Item:
        own, cells = _item(*record[: len(roles)]), zip(further, record[len(roles) :], strict=True)
        return own._replace(
            facts={**series_in(own.title), **{n: cell for n, cell in cells if cell}}
        )

    records = table.records([*roles, *further.values()])
    return listing(
        table, (item(record) for record in records if "".join(record[: len(roles)]).strip())
    )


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
