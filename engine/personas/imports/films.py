"""Finds a film by title and year. Remakes share titles, so a year may be off by one at most."""

import re
from collections.abc import Iterator
from functools import cached_property

from engine.data.dataset import Catalogue
from engine.personas.imports.record import Record
from engine.personas.index import names_of, rows_by_title
from engine.personas.titles import spelling, title_key, title_parts, words

_MAKERS = re.compile(r"\w+ \w+['’]s (.+)")  # “Monty Python's Life of Brian”


class FilmFinder:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._by_title = rows_by_title(catalogue)

    def find(self, record: Record) -> list[int]:
        if record.authors:  # a reading such as “Stand” by “Me”
            return []
        return next(filter(None, self._surest_first(record)), [])

    def _surest_first(self, record: Record) -> Iterator[list[int]]:
        title, year, years = record.title, record.year, self._catalogue.years
        namesakes = self._by_title.get(title_key(title), [])
        spelled = spelling(title)
        names = {row: list(map(spelling, names_of(self._catalogue, row))) for row in namesakes}
        own = [row for row in namesakes if names[row][0] == spelled]
        same = [row for row in namesakes if spelled in names[row]]
        if year is None:
            if not record.year_expected:
                yield from (own, same, namesakes)
            return

        def near(rows: list[int], gap: int) -> list[int]:
            return [row for row in rows if years[row] in (year - gap, year + gap)]

        yield from (near(own, 0), near(same, 0), near(own, 1), near(same, 1))
        if _is_distinctive(title):
            yield from (near(namesakes, 0), near(namesakes, 1))
        elif not record.year_expected:  # people drop articles; a service's “Deal” is not “The Deal”
            yield near(namesakes, 0)
        if own == namesakes and all(years[row] is None for row in own):
            yield own
        yield self._under_longer_title(title, year)
        yield self._under_shorter_title(title, year)

    def _under_longer_title(self, title: str, year: int) -> list[int]:
        """“The Empire Strikes Back” is listed as “Star Wars: Episode V - The Empire …”."""
        return self._by_part.get((title_key(title), year), [])

    def _under_shorter_title(self, title: str, year: int) -> list[int]:
        """“Wallace & Gromit: A Close Shave” is “A Close Shave”, and “Dune: Part One” “Dune”."""
        *franchise, last = title_parts(title)
        if not franchise or not (_is_distinctive(last) or title_key(last) == "1"):
            return []
        short = last if _is_distinctive(last) else " ".join(franchise)
        rows = self._by_title.get(title_key(short), [])
        return [row for row in rows if self._catalogue.years[row] == year]

    @cached_property
    def _by_part(self) -> dict[tuple[str, int | None], list[int]]:
        rows: dict[tuple[str, int | None], list[int]] = {}
        for row, year in enumerate(self._catalogue.years):
            parts = title_parts(names_of(self._catalogue, row)[0])
            for key in set(map(title_key, _short_forms(parts))):
                rows.setdefault((key, year), []).append(row)
        return rows


def _short_forms(parts: list[str]) -> list[str]:
    if len(parts) == 1:
        found = _MAKERS.fullmatch(parts[0])
        return [found[1]] if found and _is_distinctive(found[1]) else []
    if (number := title_key(parts[-1])).isdigit():  # only a first part goes without its number
        return [" ".join(parts[:-1])] if number == "1" else []
    first, *middle, last = parts
    if middle:
        return [first, f"{first} {last}", " ".join(parts[:-1]), *filter(_is_distinctive, [last])]
    return list(filter(_is_distinctive, parts))


def _is_distinctive(title: str) -> bool:
    """Long or numbered, so that two films of one year are unlikely to share it."""
    key = title_key(title)
    numbered = not key.isalpha() and not key.isdigit()
    return numbered or len([word for word in words(title) if word != "and"]) > 2
