"""Finds a record's item: by id first, then by title. A wrong match is worse than none."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from engine.data.dataset import Catalogue
from engine.data.recipe import Recipe
from engine.personas.imports.books import BookFinder
from engine.personas.imports.films import FilmFinder
from engine.personas.imports.near import NearTitles
from engine.personas.imports.record import Kind, Record
from engine.personas.titles import readings, split_year

_KIND_OF_NOUN: dict[str, Kind] = {"film": "film", "movie": "film", "book": "book", "novel": "book"}
_KIND_OF_KEY: dict[str, Kind] = {
    "imdb": "film",
    "movielens": "film",
    "goodreads": "book",
    "isbn": "book",
}


def kind_of(catalogue: Catalogue, recipe: Recipe) -> Kind | None:
    kinds = (_KIND_OF_KEY.get(_space(key)) for keys in catalogue.keys for key in keys)
    return _KIND_OF_NOUN.get(recipe.noun.lower()) or next(filter(None, kinds), None)


class Matcher:
    def __init__(self, catalogue: Catalogue, n_modelled: int, kind: Kind | None) -> None:
        self._catalogue = catalogue
        self._n_modelled = n_modelled
        self._kind = kind
        self._by_key: dict[str, int] = {}
        for row, keys in enumerate(catalogue.keys):
            for key in keys:
                self._by_key.setdefault(key, row)

    def candidates(self, record: Record) -> list[int]:
        """One row for a match, several where the record does not tell them apart, or none."""
        for key in record.keys:
            if key in self._by_key:
                return [self._by_key[key]]
        if record.other_medium:
            return []
        # An item with an id of this kind would have been found by it, so it is another.
        rows = [
            row
            for row in next(filter(None, map(self._by_title, _ways_to_read(record))), [])
            if not any(_space(key) in record.sole_evidence for key in self._catalogue.keys[row])
        ]
        # Between equals, what many people have rated is far likelier than what hardly anyone has.
        return [row for row in rows if row < self._n_modelled] or rows

    def near_misses(self, record: Record) -> list[int]:
        """What a person might take the record for, best first."""
        return self._near.rows(next(_ways_to_read(record)))

    @cached_property
    def _near(self) -> NearTitles:
        return NearTitles(self._catalogue)

    def _by_title(self, record: Record) -> list[int]:
        if record.authors and self._has_authors and self._kind != "film":
            return self._books.find(record)
        if self._kind == "book" and self._has_authors:
            return self._books.find_anonymous(record)
        return self._films.find(record)

    @cached_property
    def _has_authors(self) -> bool:
        return any(self._catalogue.authors)

    @cached_property
    def _books(self) -> BookFinder:
        return BookFinder(self._catalogue)

    @cached_property
    def _films(self) -> FilmFinder:
        return FilmFinder(self._catalogue)


def _ways_to_read(record: Record) -> Iterator[Record]:
    """The record as it is or, if it is only a line of text, each thing that the line may say."""
    if record.authors or record.year is not None:
        yield replace(record, title=split_year(record.title)[0])
        return
    for title, year, author in readings(record.title):
        yield replace(record, title=title, year=year, authors=(author,) if author else ())


def _space(key: str) -> str:
    return key.partition(":")[0]
