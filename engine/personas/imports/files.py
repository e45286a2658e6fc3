"""Opens an export, be it a file, a zip or a folder, and tells what it is by its header."""

import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO

from engine.data.tables.small import find_table
from engine.data.text import clean, decode
from engine.errors import SteerError
from engine.personas.imports.formats import LETTERBOXD, OWN_TABLE, service_of
from engine.personas.imports.letterboxd import (
    HISTORY_FILES,
    PROFILE_FILE,
    WATCHLIST_FILE,
    history_members,
    merged_history,
    skip_by_path,
)
from engine.personas.imports.plain import find_own_table, is_list, listed_titles, own_scale
from engine.personas.imports.record import Export, Record

MAX_MEGABYTES = 32
MAX_LINES = 100_000
MAX_TITLE_LENGTH = 300

_WHAT_WORKS = (
    "Give the CSV export of Goodreads, StoryGraph, IMDb or MovieLens, Letterboxd's zip, "
    "or a list with one title a line."
)
# zipfile raises RuntimeError for a member that is locked or packed in an unknown way.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def read_export(path: Path) -> Export:
    try:
        path = path.expanduser()
        if path.is_dir():
            return _from_folder(path)
        if path.name.lower() == PROFILE_FILE:
            raise SteerError(
                f"{path.name} holds personal details and no history, so it is not read.",
                "Give Letterboxd's whole zip, or its ratings.csv.",
            )
        if path.suffix.lower() == ".zip" or (path.is_file() and zipfile.is_zipfile(path)):
            return _from_zip(path)
        return _from_file(path)
    except (OSError, RuntimeError) as error:  # RuntimeError: “~name” is nobody's home
        reason = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise SteerError(
            f"Cannot read {clean(str(path))}: {reason}.", "Check the path to the export."
        ) from error


def _from_file(path: Path) -> Export:
    export = _parsed(clean(path.name), path.open("rb"))
    if not export.records:
        raise SteerError(f"{export.file_name} lists no titles.", _WHAT_WORKS)
    if export.source == LETTERBOXD.source and (skip := skip_by_path(path.absolute())):
        return replace(export, records=[replace(record, skip=skip) for record in export.records])
    return export


def _from_folder(folder: Path) -> Export:
    files = [*folder.glob("*.csv"), *folder.glob("[Ll]etterboxd*/*.csv")]
    names = [file.relative_to(folder).as_posix() for file in files]
    return _from_members(clean(folder.resolve().name), names, lambda n: (folder / n).open("rb"))


def _from_zip(path: Path) -> Export:
    try:
        with zipfile.ZipFile(path) as archive:
            return _from_members(clean(path.name), archive.namelist(), archive.open)
    except _BAD_ZIP as error:
        raise SteerError(
            f"{clean(path.name)} is a damaged or locked zip.",
            "Download it again, or unpack it and give the folder.",
        ) from error


def _from_members(name: str, names: list[str], opened: Callable[[str], IO[bytes]]) -> Export:
    members = history_members(names)
    parts = {part: _parsed(part, opened(member)) for part, member in members.items()}
    if {part.source for part in parts.values() if part.records} != {LETTERBOXD.source}:
        raise SteerError(
            f"{name} holds no Letterboxd history.",
            "Give any other export as the CSV file itself, and save a workbook as CSV first.",
        )
    records = merged_history(
        *(parts[part].records if part in parts else [] for part in HISTORY_FILES)
    )
    watchlist = parts[WATCHLIST_FILE].records if WATCHLIST_FILE in parts else []
    return Export(
        name, LETTERBOXD.source, LETTERBOXD.kind, LETTERBOXD.best_rating, records, watchlist
    )


def _parsed(name: str, file: IO[bytes]) -> Export:
    text = decode(_bounded_bytes(name, file))
    if (table := find_table(text, service_of)) and (service := service_of(table.columns)):
        records = _with_short_titles(map(service.read, table.rows()))
        return Export(name, service.source, service.kind, service.best_rating, records)
    if table := find_own_table(text):
        records = _with_short_titles(map(OWN_TABLE.read, table.rows()))
    elif is_list(text):
        records = _with_short_titles(listed_titles(text))
    elif find_table(text, lambda columns: "userid" in columns):
        raise SteerError(
            f"{name} has many people's ratings: it is a data set, not a personal export.",
            "Open its folder with --data instead.",
        )
    else:
        raise SteerError(f"{name} has no header that steer-tui knows.", _WHAT_WORKS)
    return Export(name, OWN_TABLE.source, None, own_scale(records), records)


def _bounded_bytes(name: str, file: IO[bytes]) -> bytes:
    with file:
        raw = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(raw) > MAX_MEGABYTES * 2**20 or max(map(raw.count, (b"\n", b"\r"))) > MAX_LINES:
        raise SteerError(
            f"{name} is over the limit for a history: {MAX_MEGABYTES} MB or {MAX_LINES:,} lines.",
            "If it is a data set, open its folder with --data instead.",
        )
    return raw


def _with_short_titles(records: Iterable[Record]) -> list[Record]:
    return [replace(record, title=record.title[:MAX_TITLE_LENGTH]) for record in records]
