"""Paths as people type them, and as terminals write them for a dropped file."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlparse

from engine import SteerError

MOST_LOOKED_AT = 5_000  # names in one folder


def typed_path(text: str) -> Path:
    """Of the ways to read it, the first that is there; else the one that was most likely meant."""
    text = text.strip().removeprefix("& ")  # PowerShell's
    if not text:
        raise SteerError("Type a path, or drop a file here.")
    readings = [text.strip("'\""), text]
    if readings[0].startswith("file://"):
        from urllib.request import url2pathname  # it brings an HTTP client, which slows a start

        readings.insert(0, url2pathname(urlparse(readings[0]).path))
    with suppress(ValueError):
        if len(words := shlex.split(text)) == 1:
            # A backslash separates folders on Windows, and elsewhere escapes what follows it.
            readings.insert(len(readings) if os.name == "nt" or "file://" in text else 0, words[0])
    paths = [Path(os.path.expanduser(reading)) for reading in readings]  # noqa: PTH111 (never raises)
    path = next(filter(os.path.exists, paths), paths[0])
    if str(path).startswith("~"):
        raise SteerError(f"Cannot tell whose home “{text}” is in.", "Type the whole path.")
    return path


def completions(text: str) -> list[str]:
    """The text, continued to each name in its folder that it begins. A folder ends in a slash."""
    if found := _continued(text):
        return found
    with suppress(SteerError):  # it may be quoted or escaped, as a dropped folder is
        return _continued(str(typed_path(text)) + os.sep * text.endswith(("/", os.sep)))
    return []


def _continued(text: str) -> list[str]:
    folder, start = os.path.split(text)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:  # noqa: PTH111
            names = [
                entry.name + os.sep * entry.is_dir()
                for entry, _ in zip(entries, range(MOST_LOOKED_AT), strict=False)
                if entry.name.startswith(start) and (start or not entry.name.startswith("."))
            ]
    except (OSError, ValueError):
        return []
    return [text + name[len(start) :] for name in sorted(names) if name.isprintable()]
