"""Finds a book by title and author, and keeps box sets and spin-offs apart from the book."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from engine.data.dataset import Catalogue
from engine.personas.imports.authors import same_author
from engine.personas.imports.record import Record
from engine.personas.titles import split_series, split_year, title_key, title_parts, words

# “: A Novel” and “(Penguin Classics)” describe an edition, not another book.
_EDITION = re.compile(
    r"(?::\s+|\s+\()(?:an? (?:\w+ )?(?<!graphic )(?:novel|memoir|thriller)"
    r"|(?![^():]*graphic)[^():]*\b(?:classics?|edition|library|unabridged|paperback|tie-in))\)?$",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(
    r"\b(?:graphic|manga|comics?|companion|screenplay|script|workbook|cookbook|coloring|journal"
    r"|summary|(?:study|ultimate) guide|official|sequel|prequel|novella|short story|sampler"
    r"|preview|the play|readers level"
    r"|(?:vol|volume|part|book|episode|year) (?:\d+|[ivx]+|one|two|three|four|five))\b|^[\d ]+$"
)
_SET = re.compile(
    r"\b(?:box(?:ed)? ?set|omnibus|trilogy|bundle|collection|complete|books \d"
    r"|and (?:other|selected))"
)


@dataclass(frozen=True)
class _Title:
    whole: str  # these three are `title_key`s
    main: str
    subtitle: str
    number: str  # in its series; empty if not given
    names_its_series: bool  # every volume may be called so
    is_range: bool
    says_set: bool
    is_other_work: bool  # the subtitle makes it more than the main title's book

    @classmethod
    def of(cls, text: str) -> Self:
        name, number = split_series(split_year(text)[0])
        series = text[len(name) :]
        name = _EDITION.sub("", name) or name
        main, *rest = title_parts(name)
        subtitle = " ".join(words(" ".join([*rest, main.partition("(")[2]])))
        return cls(
            whole=title_key(name),
            main=title_key(main),
            subtitle=title_key(" ".join(rest)),
            number=number,
            names_its_series=title_key(name) in title_key(series),
            is_range=bool(re.match(r"[\d.]+\s*(?:[-–&+]|and|,\s*#?\d+(?:,|$))", number)),
            says_set=bool(_SET.search(" ".join(words(name)))),
            is_other_work=bool(_OTHER_WORK.search(subtitle) or _SET.search(subtitle)),
        )

    def contradicts(self, other: "_Title") -> bool:
        """Publishers renumber series, so a number alone contradicts only a series' own name."""
        if self.number and other.number:
            renumbered = self.number != other.number and self.names_its_series
            return self.is_range != other.is_range or (renumbered and other.names_its_series)
        return self.is_range and not other.says_set

    def shortens_to(self, other: "_Title") -> bool:
        """Whether `other` is this title with the subtitle left off."""
        return (
            self.main == other.whole
            and not (self.is_other_work or self.is_range or other.is_range)
            and (self.number or "1") == (other.number or "1")
        )

    def ends_in(self, other: "_Title") -> bool:
        """Whether this is `other` behind the name of its series."""
        return self.subtitle == other.whole and self.is_range == other.is_range


class BookFinder:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._titles = list(map(_Title.of, catalogue.titles))
        self._aliases = [list(map(_Title.of, aliases)) for aliases in catalogue.aliases]
        self._by_part: dict[str, set[int]] = {}
        for row, own in enumerate(self._titles):
            for title in (own, *self._aliases[row]):
                for key in filter(None, (title.whole, title.main, title.subtitle)):
                    self._by_part.setdefault(key, set()).add(row)

    def find(self, record: Record) -> list[int]:
        title = _Title.of(record.title)
        rows = [row for row in self._related(title) if self._is_by(row, record.authors)]
        found = next(filter(None, self._surest_first(title, record.year, rows)), [])
        # An adaptation credits the original author too, but not first.
        main = [row for row in found if same_author(record.authors[0], self._catalogue.author(row))]
        return main or found

    def find_anonymous(self, record: Record) -> list[int]:
        """With no author to go by, every book of that title is as likely as the next."""
        title = _Title.of(record.title)
        rows = [row for row in self._related(title) if self._is_near(row, record.year)]
        return [row for row in rows if self._titles[row].whole == title.whole] or [
            row
            for row in rows
            if self._is_alias(row, title) or self._titles[row].shortens_to(title)
        ]

    def _surest_first(
        self, title: _Title, year: int | None, rows: list[int]
    ) -> Iterator[list[int]]:
        own = self._titles
        same = [row for row in rows if own[row].whole == title.whole]
        yield [row for row in same if own[row].is_range == title.is_range]
        yield same
        yield [row for row in rows if self._is_alias(row, title)]
        rows = [row for row in rows if self._is_near(row, year)]
        yield [row for row in rows if title.ends_in(own[row]) or own[row].ends_in(title)]
        yield [row for row in rows if title.shortens_to(own[row]) or own[row].shortens_to(title)]

    def _related(self, title: _Title) -> list[int]:
        keys = (title.whole, title.main, title.subtitle)
        rows = {row for key in keys for row in self._by_part.get(key, ())}
        return [row for row in sorted(rows) if not title.contradicts(self._titles[row])]

    def _is_alias(self, row: int, title: _Title) -> bool:
        # A set's or a spin-off's original title is often given as that of the first book.
        own = self._titles[row]
        if own.is_range or own.says_set or own.is_other_work:
            return False
        if own.number and title.number and own.number != title.number:
            return False
        return any(alias.whole == title.whole for alias in self._aliases[row])

    def _is_by(self, row: int, authors: tuple[str, ...]) -> bool:
        """One side's main author is credited on the other: a shared translator is not enough."""
        credited = self._catalogue.authors[row]
        return any(same_author(authors[0], name) for name in credited) or any(
            same_author(name, self._catalogue.author(row)) for name in authors[1:]
        )

    def _is_near(self, row: int, year: int | None) -> bool:
        listed = self._catalogue.years[row]
        return year is None or listed is None or abs(year - listed) <= 1
