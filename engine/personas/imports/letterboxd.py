"""Letterboxd spreads one history over several files, and only their paths say which is which."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath, PurePosixPath

from engine.personas.imports.record import Record

HISTORY_FILES = ("watched.csv", "ratings.csv", "diary.csv")
WATCHLIST_FILE = "watchlist.csv"  # nothing but these four is opened
PROFILE_FILE = "profile.csv"
_DISCARDED = frozenset({"deleted", "orphaned"})


def history_members(names: Iterable[str]) -> dict[str, str]:
    """The full names of the history's files, which are a folder down if it was zipped again."""
    paths = {name: PurePosixPath(name.replace("\\", "/").lower()) for name in names}
    found = {
        name: path
        for name, path in paths.items()
        if path.name in (*HISTORY_FILES, WATCHLIST_FILE)
        and {"lists", *_DISCARDED}.isdisjoint(path.parts)
    }
    root = min(
        (path.parent for path in found.values()),
        key=lambda folder: (len(folder.parts), folder),
        default=None,
    )
    return {path.name: name for name, path in found.items() if path.parent == root}


def skip_by_path(path: PurePath) -> str:
    """Why a single file is not history, if it is not: its header is that of one that is."""
    if "watchlist" in path.name.lower():
        return "watchlist"
    return path.parent.name if path.parent.name in _DISCARDED else ""


def merged_history(
    watched: list[Record], ratings: list[Record], diary: list[Record]
) -> list[Record]:
    """One record a film, in the order of watched.csv, with the rating that stands today."""
    films = {_film(record): record for record in diary + [r for r in diary if r.rating] + ratings}
    seen = [replace(films.get(_film(record), record), row=record.row) for record in watched]
    listed = set(map(_film, watched))
    others = [record for film, record in films.items() if film not in listed]
    return seen + [replace(record, row=row) for row, record in enumerate(others, len(seen) + 1)]


def _film(record: Record) -> tuple[str, int | None]:
    return record.title, record.year
