"""Keeps text from outside as plain text."""

import re
import unicodedata

# Escape sequences, zero-width spaces and bidi overrides reach the terminal even through `Text`.
_INVISIBLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)


def clean(text: str) -> str:
    """One line with single spaces, and nothing that a terminal would act on."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def spreadsheet_safe(cell: str) -> str:
    """A CSV cell that a spreadsheet shows as text instead of running as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
