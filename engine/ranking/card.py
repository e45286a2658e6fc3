"""A title's card: what the catalogue knows of it."""

from functools import lru_cache
from typing import Any

from engine.data.dataset import Catalogue
from engine.data.facts import ON_A_CARD, themes_in

_LINKS = {
    "imdb": "https://www.imdb.com/title/tt{:0>7}/",
    "goodreads": "https://www.goodreads.com/book/show/{}",
}


def facts_of(catalogue: Catalogue, row: int) -> dict[str, Any]:
    """The standard ones are always there, as None where unknown; a user's own columns follow."""
    card = dict(_card(catalogue, row))
    for name in ("genres", "themes"):
        card[name] = card[name].copy() or None
    return card


@lru_cache(maxsize=4096)
def _card(catalogue: Catalogue, row: int) -> dict[str, Any]:
    cells = {name: column[row] for name, column in catalogue.facts.items()}
    keys = (key.partition(":") for key in catalogue.keys[row])
    links = (
        _LINKS[kind].format(key) for kind, _, key in keys if kind in _LINKS and key.isdecimal()
    )
    return {
        **dict.fromkeys(("year", "genres", *ON_A_CARD)),
        "link": next(links, None),
        **cells,
        "year": catalogue.years[row],
        "genres": catalogue.genres[row],
        "themes": themes_in(str(cells.get("themes") or "")),
    }
