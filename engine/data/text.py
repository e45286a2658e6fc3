"""Keeps text from outside as plain text."""

import re
import unicodedata

from engine.errors import SteerError

# Escape sequences, zero-width spaces and bidi overrides reach the terminal even through `Text`.
_INVISIBLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)


def decode(raw: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, without its byte order mark."""
    from charset_normalizer import from_bytes

    # Left to choose among every code page, it takes a few Western accents for another script.
    # Nearly any bytes pass as cp1252, so that comes last.
    matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None:
        raise SteerError("The file is not text in UTF-8, UTF-16 or cp1252.", "Save it as UTF-8.")
    return str(match)


def clean(text: str) -> str:
    """One line with single spaces, and nothing that a terminal would act on."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def shortened(text: str) -> str:
    """As much of a cell or a row as a message has room for."""
    line = clean(text)
    return line if len(line) <= 80 else f"{line[:79]}…"


def squeezed(name: str) -> str:
    """Only the letters and digits, in lower case: “User ID” and “user_id” are one name."""
    return "".join(filter(str.isalnum, name.lower()))


def spreadsheet_safe(cell: str) -> str:
    """A CSV cell that a spreadsheet shows as text instead of running as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
