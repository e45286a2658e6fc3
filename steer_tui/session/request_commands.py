"""Commands that say what is wanted: a request in words, limits, and "more like this"."""

from dataclasses import dataclass, replace

from engine import Persona, Request, SteerError
from engine.data.text import clean
from engine.errors import unknown
from steer_tui.session.command import Change
from steer_tui.session.dial_commands import SetDials
from steer_tui.session.state import MAIN_VIEW, Query, State
from steer_tui.session.workspace import Workspace
from steer_tui.wording import bare_title, request_reading

LIKE_NOTCH = 3


def _leading(state: State, names: list[str]) -> State:
    """These dials go to the top of the panel, where they are seen without scrolling."""
    still = [name for name in state.leading if name in (*state.query.dials, *state.query.held)]
    return replace(state, leading=tuple(dict.fromkeys([*names, *still])))


def standing_limits(state: State) -> list[str]:
    """Those that outlast a request: set by hand, or saved with someone."""
    return [limit for limit in state.query.limits if limit not in state.request.where]


@dataclass(frozen=True)
class Ask(Change):
    """Takes the place of the last request. With no words, it only clears that."""

    text: str = ""

    def apply(self, workspace: Workspace, state: State) -> State:
        query, old = state.query, state.request
        new = workspace.model.read(self.text, standing_limits(state)) if self.text else Request()
        query = replace(
            query,
            notches=tuple(sorted(new.dials.items())),
            held=tuple(sorted({*query.held} - {*old.hold, *new.dials} | {*new.hold})),
            where=tuple(
                dict.fromkeys([*(w for w in query.where if w not in old.where), *new.where])
            ),
            liked=tuple(new.liked),
            unwanted=tuple(new.unwanted),
        )
        if new.popularity or old.popularity:
            query = replace(query, options=replace(query.options, popularity=new.popularity))
        state = replace(state, query=query, asked=clean(self.text), request=new, rank=1)
        state = _leading(state, [*new.dials, *new.hold])
        state = state if state.rival else state.showing(MAIN_VIEW)
        reading = f"Read as: {request_reading(new) or 'nothing'}." if self.text else ""
        dial = next(iter(new.dials), state.dial)
        return replace(state, dial=dial, notice=" ".join([reading, *new.notes]).strip())


@dataclass(frozen=True)
class Like(Change):
    """What a request does with a title that it names: it counts as seen, in no one's history."""

    title: str

    def apply(self, workspace: Workspace, state: State) -> State:
        return state.asking(liked=(*state.query.liked, workspace.model.find(self.title).id))


@dataclass(frozen=True)
class Unlike(Like):
    def apply(self, workspace: Workspace, state: State) -> State:
        return state.asking(unwanted=(*state.query.unwanted, workspace.model.find(self.title).id))


@dataclass(frozen=True)
class MoreLike(Change):
    """Takes the place of the last title that was steered toward, so one can wander on."""

    title: str

    def apply(self, workspace: Workspace, state: State) -> State:
        state = replace(state, query=state.query.turned(state.toward, 0))
        state, name, title = _toward(workspace, state, self.title, LIKE_NOTCH)
        return replace(state, toward=name, notice=f"More like {title}. It is a dial now.")


@dataclass(frozen=True)
class LessLike(MoreLike):
    def apply(self, workspace: Workspace, state: State) -> State:
        state, _, title = _toward(workspace, state, self.title, -LIKE_NOTCH)
        return replace(state, notice=f"Less like {title}. It is a dial now.")


def _toward(workspace: Workspace, state: State, title: str, notch: int) -> tuple[State, str, str]:
    found = workspace.model.find(title)
    name = workspace.model.dial_toward(found.id)
    turned = SetDials(((name, notch),)).apply(workspace, state)
    return _leading(replace(turned, added=state.added), [name]), name, bare_title(found.title)


@dataclass(frozen=True)
class AddLimit(Change):
    text: str

    def apply(self, workspace: Workspace, state: State) -> State:
        limit = workspace.model.limit(self.text)
        return state.asking(where=tuple(dict.fromkeys([*state.query.where, limit])))


@dataclass(frozen=True)
class RemoveLimit(Change):
    """From the persona too, if it was saved with it: that is an edit like any other."""

    text: str

    def apply(self, workspace: Workspace, state: State) -> State:
        query, own = state.query, [*state.query.where, *state.query.persona.where]
        limit = self.text if self.text in query.limits else workspace.model.limit(self.text)
        if limit not in own:
            if limit in query.limits:
                raise SteerError(f"{limit} is saved with someone else in this group.")
            raise unknown("limit", limit, own)
        where, saved = (
            tuple(w for w in ws if w != limit) for ws in (query.where, query.persona.where)
        )
        return state.asking(where=where, persona=replace(query.persona, where=saved))


@dataclass(frozen=True)
class KeepLimits(Change):
    """Makes the limits the persona's own, to be saved with it."""

    def apply(self, workspace: Workspace, state: State) -> State:
        persona = state.query.persona
        where = tuple(dict.fromkeys([*persona.where, *state.query.where]))
        return state.asking(persona=replace(persona, where=where), where=())


@dataclass(frozen=True)
class Among(Change):
    """`watchlist`, or `all`."""

    name: str

    def apply(self, workspace: Workspace, state: State) -> State:
        if self.name not in ("watchlist", "all"):
            raise unknown("list", self.name, ("watchlist", "all"))
        return state.asking(among=None if self.name == "all" else self.name)


@dataclass(frozen=True)
class Together(Change):
    """One list for the persona, those who have joined it, and this one."""

    name: str

    def apply(self, workspace: Workspace, state: State) -> State:
        draft = state.draft_of(self.name.lower())
        other = draft.persona if draft else workspace.persona(self.name)
        if other.name == state.query.persona.name:
            raise SteerError(f"{other.title} is there already.", "Choose someone else.")
        company = (*_without(state.query, other.name), other)
        return state.showing(MAIN_VIEW).asking(company=company)


@dataclass(frozen=True)
class Alone(Change):
    """Sends one of the company away, or with no name all of them."""

    name: str = ""

    def apply(self, workspace: Workspace, state: State) -> State:
        company = _without(state.query, self.name.lower()) if self.name else ()
        return state.asking(company=company, among=None)


def _without(query: Query, name: str) -> tuple[Persona, ...]:
    return tuple(person for person in query.company if person.name.lower() != name.lower())
