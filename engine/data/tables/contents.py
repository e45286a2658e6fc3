"""The text of a table's file, be it a workbook or text in some encoding, and how it was got."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.data.tables.workbook import MAX_WORKBOOK_BYTES, is_workbook, sheets_of
from engine.data.text import clean, decoded
from engine.errors import SteerError


class Contents(NamedTuple):
    text: str
    encoding: str = ""  # "" for UTF-8 and for a workbook
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()  # those that were passed over


def contents_of(
    raw: bytes,
    name: str,
    encoding: str | None = None,
    merit: Callable[[str], Any] = bool,
    max_bytes: int = MAX_WORKBOOK_BYTES,
) -> Contents:
    """Of a workbook, the first sheet of those whose CSV text has the most `merit`.

    `name` is for messages, and `max_bytes` bounds a workbook's unpacked size.
    """
    if not is_workbook(raw):
        try:
            return Contents(*decoded(raw, encoding))
        except SteerError as error:
            raise SteerError(f"{name}: {error.problem}", error.remedy) from error
    if not (sheets := sheets_of(raw, name, max_bytes)):
        return Contents("")
    best = max(sheets, key=lambda sheet: merit(sheet.text))
    others = tuple(clean(sheet.name) for sheet in sheets if sheet is not best)
    return Contents(best.text, "", clean(best.name), others)
