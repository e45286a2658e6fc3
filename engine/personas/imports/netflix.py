"""Netflix lists viewings, with no year, id or rating: episodes, trailers and false starts too."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from engine.data.text import clean
from engine.errors import unknown
from engine.personas.imports.cells import seconds_in, year_in
from engine.personas.imports.formats import Format, Row
from engine.personas.imports.record import Record

LEAST_MINUTES = 15  # over all of a title's rows
EPISODE = "TV Episode"
SERIES_FROM = 3  # titles with one name before a colon

_SEASON = re.compile(
    r": (?:(?:season|series|staffel|saison|temporada|stagione|seizoen|säsong|sezon|sæson|sesong"
    r"|kausi|сезон|シーズン|시즌) ?\d+|\d+\.? ?(?:ª temporada|sezon)"
    r"|limited series|mini-?s[eé]rie\w*): "
    r"|\((?:episode|folge|épisode|episodio|episódio|aflevering) \d+\)$",
    re.IGNORECASE,
)


def _viewing(row: Row, rated: bool) -> Record:
    return Record(
        row.number,
        row["title"],
        skip="trailer or preview" if row["trailer"] else "",
        other_medium=EPISODE if _SEASON.search(row["title"]) else "",
        seen_in=year_in(row["date seen"], earliest=2007),
    )


NETFLIX = Format(
    "Netflix",
    "film",
    5,
    ("title", "profilename supplementalvideotype latestbookmark"),
    {
        "title": "title",
        "date seen": "date starttime",
        "profile": "profilename",
        "time watched": "duration",
        "trailer": "supplementalvideotype",
    },
    _viewing,
)


def is_netflix(columns: Collection[str]) -> bool:
    """The viewing activity, or one profile's history, which has just two columns."""
    return NETFLIX.fits(columns) or set(columns) - {""} == {"title", "date"}


def viewings(rows: list[Row], profile: str | None) -> tuple[list[Record], list[str]]:
    """One profile's history, and every profile's name: that one first."""
    records = list(map(NETFLIX.read, rows))
    watched = [
        (row["profile"], record.title, _seconds(row))
        for row, record in zip(rows, records, strict=True)
        if not record.skip
    ]
    profiles = _profiles(watched, profile)
    taken = next(iter(profiles), "")
    seconds: Counter[str] = Counter()
    for name, title, length in watched:
        seconds[title] += length if name == taken else 0
    shows = Counter(title.partition(": ")[0] for title in seconds if ": " in title)

    def judged(row: Row, record: Record) -> Record:
        skip = record.skip
        if not skip and row["profile"] != taken:
            skip = "another profile"
        elif not skip and not record.other_medium and seconds[record.title] < LEAST_MINUTES * 60:
            skip = f"watched under {LEAST_MINUTES} minutes"
        show, *rest = record.title.split(": ")
        is_episode = len(rest) > 1 or (rest and shows[show] >= SERIES_FROM)
        return replace(record, skip=skip, if_absent=EPISODE if is_episode else "")

    return list(map(judged, rows, records)), profiles


def _seconds(row: Row) -> int:
    """A viewing of unknown length counts as long enough."""
    seconds = seconds_in(row["time watched"])
    return LEAST_MINUTES * 60 if seconds is None else seconds


def _profiles(watched: list[tuple[str, str, int]], wanted: str | None) -> list[str]:
    """The one that is wanted first, or else the one that watched longest."""
    seconds: Counter[str] = Counter()
    for name, _, length in watched:
        seconds[name] += length
    names = [name for name, _ in seconds.most_common() if name]
    if wanted is None:
        return names
    typed = clean(wanted).casefold()
    if typed not in map(str.casefold, names):
        raise unknown("profile", wanted, names)
    return sorted(names, key=lambda name: name.casefold() != typed)
