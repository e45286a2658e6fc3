"""Carries what was saved from one edition of a catalogue to another, where their ids differ."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from engine.data.dataset import Catalogue
from engine.personas.titles import split_year

if TYPE_CHECKING:
    from engine.personas.imports.films import FilmFinder

_OWN_ID = re.compile(r"([a-z0-9-]+)-([12][0-9]{3})")  # of a built-in film: “parasite-2019”


class Editions:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._found: dict[str, str | None] = {}

    def ids_here(self, ids: Iterable[str], titles: Mapping[str, str]) -> dict[str, str]:
        """For the ids that this edition lacks, those of the one item with that title and year."""
        lacking = [one for one in ids if one not in self._catalogue.row_of]
        found = {one: self._by_title(titles.get(one) or _title_in(one)) for one in lacking}
        return {one: here for one, here in found.items() if here}

    def _by_title(self, dated: str) -> str | None:
        from engine.personas.imports.record import Record

        if dated not in self._found:
            title, year = split_year(dated)
            record = Record(0, title, year=year, year_expected=True)
            rows = self._finder.find(record) if year else []
            self._found[dated] = self._catalogue.ids[rows[0]] if len(rows) == 1 else None
        return self._found[dated]

    @cached_property
    def _finder(self) -> "FilmFinder":
        from engine.personas.imports.films import FilmFinder

        return FilmFinder(self._catalogue)


def _title_in(item_id: str) -> str:
    found = _OWN_ID.fullmatch(item_id)
    return f"{found[1].replace('-', ' ')} ({found[2]})" if found else ""
