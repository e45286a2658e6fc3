"""Reads numbers, ids and shelves out of cells, however a spreadsheet has spelled them."""

import re
import unicodedata

from engine.data.isbn import isbn13
from engine.personas.titles import words

_WHOLE = re.compile(r"(-?\d{1,12}|\d{1,3}(?:[,. '’]\d{3}){1,3})(?:[.,]0{1,2})?")
_DECIMAL = re.compile(r"\d{0,3}[.,]?\d{1,20}(?:[eE][-+]?\d{1,2})?")
_IMDB_ID = re.compile(r"\btt(\d{1,10})\b", re.IGNORECASE)
_NOTHING = frozenset({"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"})
_NOT_READ = frozenset({"to-read", "currently-reading", "did-not-finish", "paused"})
# Stems of IMDb's title types in its site languages. TV films, shorts and videos count as films.
_OTHER_MEDIUM = re.compile(
    "episod|folge|seri|podcast|game|videospiel|jeu|juego|gioco|jogo|music|musik|एपिसोड|सीरीज|गेम"
)


def is_blank(cell: str) -> bool:
    return cell.lower() in _NOTHING


def whole_number(cell: str) -> int | None:
    """Reads “1885”, “1885.0” and “1,885”, but not “1.89E+03”, which has lost digits."""
    found = _WHOLE.fullmatch(_unguarded(cell))
    return int(re.sub(r"[^-\d]", "", found[1])) if found else None


def rating_in(cell: str) -> float | None:
    """Reads “4”, “4.5”, “4,5” and “★★★★½”."""
    if cell and re.fullmatch("★*½?☆*", cell):
        return cell.count("★") + cell.count("½") / 2
    cell = _unguarded(cell)
    return float(cell.replace(",", ".")) if _DECIMAL.fullmatch(cell) else None


def number_key(space: str, cell: str) -> str:
    number = whole_number(cell)
    return f"{space}:{number}" if number else ""


def imdb_key(cell: str) -> str:
    """From an id with or without its “tt”, or from a link."""
    found = _IMDB_ID.search(cell)
    return number_key("imdb", found[1] if found else cell)


def isbn_key(cell: str) -> str:
    isbn = isbn13(_unguarded(cell))
    return f"isbn:{isbn}" if isbn else ""


def unread_shelf(cell: str, *, rated: bool) -> str:
    """The shelf, if it means unread. On a shelf of one's own, only a rating shows a book read."""
    shelf = "-".join(words(cell))
    if shelf == "read" or (rated and shelf not in _NOT_READ):
        return ""
    return shelf or "on no shelf"


def other_medium(cell: str) -> str:
    """IMDb's title type, if it is not a kind of film: “tvSeries” gives “TV Series”."""
    if not _OTHER_MEDIUM.search(" ".join([cell, *words(cell)])):
        return ""
    if re.fullmatch("[a-z]+([A-Z][a-z]+)+", cell):
        return re.sub("(?=[A-Z])", " ", cell).title().replace("Tv", "TV")
    return cell


def _unguarded(cell: str) -> str:
    """Without the ="…" or the apostrophe that keeps a spreadsheet from changing a number."""
    return unicodedata.normalize("NFKC", cell).strip("=\"' ")
