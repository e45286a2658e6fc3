"""Joins a request with the arguments given beside it, which win."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from math import floor, inf
from typing import Any

from engine.asking.dial_scores import EITHER
from engine.checks import plain, texts
from engine.errors import SteerError
from engine.personas.persona import NOBODY, Persona
from engine.ranking.dials import Dials, dial_name, dial_names
from engine.ranking.limits import Limit
from engine.ranking.people import People, Who
from engine.results import Recommendation, Request
from engine.serving.given import newcomer

Texts = str | Iterable[str]


def starting_from(
    people: People, whose: tuple[Who | None, object, object, object], asked: bool, notes: list[str]
) -> list[Persona]:
    """`whose` is persona, user, like and history. A request needs none of them."""
    who, user, like, history = whose
    given = sum(choice is not None for choice in whose)
    if asked and not given:
        return [NOBODY]
    if given != 1:
        raise SteerError(
            "Say whose taste to start from.",
            "Give exactly one of persona, user and like, or a history.",
        )
    if who is not None:
        return people.group(who)
    if history is not None:
        return [newcomer(people.dataset, history, notes)]
    return [people.user(user) if like is None else people.liking(like, notes)]


def edited(
    people: People,
    person: Persona,
    request: Request,
    edits: tuple[Texts, Texts, Texts],
    notes: list[str],
) -> Persona:
    """`edits` are the titles to forget, to mark as seen, and to exclude."""
    forget, seen, exclude = edits
    person = person.edited((), request.liked, request.unwanted)
    forgotten = [
        person.entry_named(title) or people.ids("forget", title, notes)[0]
        for title in texts("forget", forget)
    ]
    return person.edited(
        forgotten, people.liked_ids("seen", seen, notes), people.ids("exclude", exclude, notes)
    )


def overruled(
    request: Request, dials: Dials | None, hold: Sequence[str], where: Sequence[str]
) -> Request:
    """What is left of `request` once the arguments have had their say on a dial or a column."""
    named = {*dial_names("hold", hold), *map(dial_name, dials or ())}
    limited = {_subject(text) for text in where} | {(name, "") for name in named}
    limited |= {("genre", name) for name in named}
    return replace(
        request,
        dials={name: notch for name, notch in request.dials.items() if name not in named},
        hold=[name for name in request.hold if name not in named],
        where=[text for text in request.where if _subject(text) not in limited],
    )


def newsworthy(result: Recommendation, request: Request) -> list[str]:
    """A dial has nothing to add where its limit has done the work, and that is no news."""
    names = {name for text in request.where for name in _subject(text)[0].split(EITHER)}
    names |= {"children"} if "age" in names else set()
    stale = tuple(f"Nothing {way} {name} to " for name in names for way in ("more", "less"))
    return [note for note in result.notes if not note.startswith(stale)]


def number(value: Any) -> Any:
    return float(value) if isinstance(value, Decimal) else plain(value)


def at_most(value: Any) -> Any:
    """At most 2.5 is at most 2, and infinity is no limit."""
    value = number(value)
    if isinstance(value, float) and value >= 1:
        return None if value == inf else floor(value)
    return value


def _subject(text: str) -> tuple[str, str]:
    """A title has several genres, so limits on two of them do not compete."""
    limit = Limit.parse(text)
    name = "director" if limit.name == "author" else limit.name
    return name, limit.value.lower() if name == "genre" else ""
