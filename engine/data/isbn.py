"""One spelling for every ISBN."""

import re

_WRAPPING = re.compile(r"""[\s="'-]""")
_TEN = re.compile(r"[0-9]{6,9}[0-9X]")
_THIRTEEN = re.compile(r"97[89][0-9]{10}")


def isbn13(text: str) -> str | None:
    """The 13 digits of an ISBN in either form, or None if it fails its check digit.

    Leading zeros that a spreadsheet dropped are put back. What it rounded (9.78E+12) is lost.
    """
    digits = _WRAPPING.sub("", text).upper().removesuffix(".0")
    if _THIRTEEN.fullmatch(digits):
        return digits if digits == _with_check_digit(digits[:12]) else None
    if not _TEN.fullmatch(digits):
        return None
    digits = digits.zfill(10)
    total = sum(place * "0123456789X".index(digit) for place, digit in enumerate(digits, 1))
    return _with_check_digit(f"978{digits[:9]}") if total % 11 == 0 else None


def _with_check_digit(twelve: str) -> str:
    total = sum(map(int, twelve[::2])) + 3 * sum(map(int, twelve[1::2]))
    return f"{twelve}{-total % 10}"
