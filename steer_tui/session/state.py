"""All that the explorer shows, as one value."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any, NamedTuple, Self

from engine import ExampleDial, Persona, RerankOptions
from steer_tui.themes import DEFAULT_THEME

TOP = 10
MOST_RANK = 100  # that the list scrolls to
DEFAULT_STEERING = "calibrated"
MAIN_VIEW = "main"


@dataclass(frozen=True)
class Query:
    """Everything that decides a list."""

    persona: Persona
    notches: tuple[tuple[str, float], ...] = ()  # by name, without zeros
    held: tuple[str, ...] = ()
    steering: str = DEFAULT_STEERING
    options: RerankOptions = field(default_factory=RerankOptions)
    own_dials: tuple[ExampleDial, ...] = ()
    where: tuple[str, ...] = ()  # limits, beside those that are saved with the people
    among: str | None = None  # "watchlist"
    company: tuple[Persona, ...] = ()  # the others whom the list is for, as they are saved
    liked: tuple[str, ...] = ()  # ids that a request named; they are no edit of the persona
    unwanted: tuple[str, ...] = ()

    @property
    def people(self) -> list[Persona]:
        return [self.persona.edited((), self.liked, self.unwanted), *self.company]

    @property
    def limits(self) -> list[str]:
        saved = (limit for person in (self.persona, *self.company) for limit in person.where)
        return list(dict.fromkeys([*saved, *self.where]))

    @property
    def whose(self) -> str:
        return " + ".join(person.title for person in (self.persona, *self.company))

    @property
    def dials(self) -> dict[str, float]:
        return dict(self.notches)

    def notch(self, dial: str) -> float:
        return self.dials.get(dial, 0)

    def turned(self, dial: str, notch: float) -> Self:
        """Turning a dial lets go of it."""
        notches = tuple(sorted((d, n) for d, n in {**self.dials, dial: notch}.items() if n))
        return replace(self.released(dial) if notch else self, notches=notches)

    def holding(self, dial: str) -> Self:
        return replace(self.turned(dial, 0), held=tuple(sorted({*self.held, dial})))

    def released(self, dial: str) -> Self:
        return replace(self, held=tuple(name for name in self.held if name != dial))

    def at_rest(self) -> Self:
        return replace(self, notches=())

    def for_people(self, persona: Persona, company: Iterable[Persona]) -> Self:
        """Each is there once, and the watchlist stays on for as long as someone has one."""
        others = tuple({p.name: p for p in company if p.name != persona.name}.values())
        among = self.among if any(person.watchlist for person in (persona, *others)) else None
        return replace(self, persona=persona, company=others, among=among)

    def without_limits(self, limits: Container[str]) -> Self:
        return replace(self, where=tuple(limit for limit in self.where if limit not in limits))


class Asked(NamedTuple):
    """The last request, and what it set that the next one takes away."""

    text: str = ""
    hold: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    popularity: bool = False


class Draft(NamedTuple):
    """A persona with edits, and the version of it on which they were made."""

    persona: Persona
    base: Persona


@dataclass(frozen=True)
class State:
    # What undo brings back.
    query: Query
    base: Persona  # the query's persona as it was opened, or last saved
    watched: str
    drafts: tuple[Draft, ...] = ()  # other personas, whose edits wait for the person's return
    added: tuple[str, ...] = ()  # dials that the person put on the panel
    removed: frozenset[str] = frozenset()
    leading: tuple[str, ...] = ()  # dials that were asked for, which head the panel
    asked: Asked = field(default_factory=Asked)
    rival: Persona | str | None = None  # the other side of a comparison: a persona or a steering

    # Where the person is looking.
    view: str = MAIN_VIEW
    dial: str = ""  # the chosen one
    rank: int = 1  # of the chosen title
    in_list: bool = False  # the keys are the list's, not the view's
    line: int = 0  # the view's own cursor, or how far it is scrolled
    page: int = 0
    sought: str = ""  # the id of the title that the view is about
    notice: str = ""

    # What undo leaves alone.
    theme: str = DEFAULT_THEME
    caption: str = ""

    @property
    def substance(self) -> tuple[Any, ...]:
        panel = (self.watched, self.added, self.removed)
        return (self.query, self.base, self.drafts, self.rival, *panel)

    @property
    def every_draft(self) -> tuple[Draft, ...]:
        current = Draft(self.query.persona, self.base)
        return (*self.drafts, current) if current.persona != current.base else self.drafts

    def draft_of(self, name: str) -> Draft | None:
        return next((draft for draft in self.every_draft if draft.persona.name == name), None)

    @property
    def rival_query(self) -> Query | None:
        if isinstance(self.rival, str):
            return replace(self.query, steering=self.rival)
        return None if self.rival is None else self.query.for_people(self.rival, ())

    @property
    def standing_limits(self) -> list[str]:
        """Those that outlast a request: set by hand, or saved with someone."""
        return self.query.without_limits(self.asked.where).limits

    @property
    def last_rank(self) -> int:
        """Of the page that is on show."""
        return ceil(self.rank / TOP) * TOP

    def asking(self, **changes: Any) -> Self:
        return replace(self, query=replace(self.query, **changes))

    def without_limits(self, limits: Container[str]) -> Self:
        still = tuple(limit for limit in self.asked.where if limit not in limits)
        query = self.query.without_limits(limits)
        return replace(self, query=query, asked=self.asked._replace(where=still))

    def without_request(self) -> Self:
        """Its dials stay as they are."""
        query = self.query.without_limits(self.asked.where)
        held = tuple(name for name in query.held if name not in self.asked.hold)
        options = replace(query.options, popularity=0.0) if self.asked.popularity else query.options
        query = replace(query, held=held, options=options, liked=(), unwanted=())
        return replace(self, query=query, asked=Asked())

    def showing(self, view: str) -> Self:
        return replace(self, view=view, line=0, rival=None)
