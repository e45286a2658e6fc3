"""Commands that say what is wanted: a request in words, limits, and "more like this"."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine import Persona, SteerError
from engine.data.text import clean
from engine.errors import unknown
from steer_tui.session.command import Change, OnName, OnText, OnTitle
from steer_tui.session.dial_commands import Reset, turned
from steer_tui.session.state import MAIN_VIEW, Asked, State
from steer_tui.session.workspace import Workspace
from steer_tui.wording import LIKE, bare_title, request_reading

LIKE_NOTCH = 3


def _leading(state: State, names: Iterable[str]) -> State:
    """These dials go to the top of the panel, where they are seen without scrolling."""
    still = [name for name in state.leading if name in (*state.query.dials, *state.query.held)]
    return replace(state, leading=tuple(dict.fromkeys([*names, *still])))


@dataclass(frozen=True)
class Ask(Change):
    """Starts from dials at rest, in place of the last request. With no words, it only resets."""

    text: str = ""

    def apply(self, workspace: Workspace, state: State) -> State:
        state = Reset().apply(workspace, state)
        if not self.text:
            return _leading(state, ())
        query, standing = state.query, state.query.limits
        request = workspace.model.read(self.text, standing, query.people)
        where = tuple(limit for limit in request.where if limit not in standing)
        hold = tuple(name for name in request.hold if name not in query.held)
        popularity = request.popularity or query.options.popularity
        state = state.asking(
            notches=tuple(sorted(request.dials.items())),
            held=tuple(sorted({*query.held, *hold} - {*request.dials})),
            where=(*query.where, *where),
            liked=tuple(request.liked),
            unwanted=tuple(request.unwanted),
            options=replace(query.options, popularity=popularity),
        )
        reading = request_reading(workspace.model, request) or "nothing"
        return replace(
            _leading(state if state.rival else state.showing(MAIN_VIEW), [*request.dials, *hold]),
            asked=Asked(clean(self.text), hold, where, bool(request.popularity)),
            dial=next(iter(request.dials), state.dial),
            rank=1,
            notice=" ".join([f"Read as: {reading}.", *request.notes]),
        )


@dataclass(frozen=True)
class Recall(Change):
    """For a script that starts after a request: which of the settings came from it."""

    asked: Asked
    leading: tuple[str, ...]

    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state, asked=self.asked, leading=self.leading)


class Like(OnTitle):
    """What a request does with a title that it names: it counts as seen, in no one's history."""

    def apply(self, workspace: Workspace, state: State) -> State:
        return state.asking(liked=(*state.query.liked, workspace.model.find(self.title).id))


class Unlike(Like):
    def apply(self, workspace: Workspace, state: State) -> State:
        return state.asking(unwanted=(*state.query.unwanted, workspace.model.find(self.title).id))


class DropTitle(Like):
    """Takes back a `Like` or an `Unlike`, and the dial that came with it."""

    def apply(self, workspace: Workspace, state: State) -> State:
        item_id, query = workspace.model.find(self.title).id, state.query
        liked, unwanted = (
            tuple(one for one in ids if one != item_id) for ids in (query.liked, query.unwanted)
        )
        state = turned(state, workspace.model.dial_toward(item_id), 0)
        return _leading(state, ()).asking(liked=liked, unwanted=unwanted)


class MoreLike(OnTitle):
    """Takes the place of the titles that were steered toward, so that one can wander on."""

    def apply(self, workspace: Workspace, state: State) -> State:
        own = [dial.name for dial in state.query.own_dials]
        for name, notch in state.query.notches:
            if name.startswith(LIKE) and notch > 0 and name not in own:
                state = turned(state, name, 0)
        return self._steered(workspace, state, "More", LIKE_NOTCH)

    def _steered(self, workspace: Workspace, state: State, word: str, notch: int) -> State:
        found = workspace.model.find(self.title)
        name = workspace.model.dial_toward(found.id)
        state = _leading(turned(state, name, notch), [name]).showing(MAIN_VIEW)
        unwanted = [one for one in state.query.unwanted if one != found.id]
        state = state.asking(unwanted=(*unwanted, *[found.id] * (notch < 0)))
        notice = f"{word} like {bare_title(found.title)}. It is a dial now: turn it for how much."
        return replace(state, dial=name, rank=1, notice=notice)


class LessLike(MoreLike):
    """The title itself leaves the list, with no edit of the persona."""

    def apply(self, workspace: Workspace, state: State) -> State:
        return self._steered(workspace, state, "Less", -LIKE_NOTCH)


class AddLimit(OnText):
    def apply(self, workspace: Workspace, state: State) -> State:
        limit = workspace.model.limit(self.text)
        state = state.without_limits([limit])  # if it was a request's, it outlasts that now
        return state.asking(where=(*state.query.where, limit))


class RemoveLimit(OnText):
    """From the persona too, if it was saved with it: that is an edit like any other."""

    def apply(self, workspace: Workspace, state: State) -> State:
        query, own = state.query, [*state.query.where, *state.query.persona.where]
        limit = self.text if self.text in query.limits else workspace.model.limit(self.text)
        if limit not in own:
            if limit in query.limits:
                raise SteerError(f"{limit} is saved with someone else in this group.")
            raise unknown("limit", limit, own)
        persona = replace(query.persona, where=tuple(w for w in query.persona.where if w != limit))
        return state.without_limits([limit]).asking(persona=persona)


class KeepLimits(Change):
    """Makes the limits the persona's own, to be saved with it."""

    def apply(self, workspace: Workspace, state: State) -> State:
        persona = state.query.persona
        where = tuple(dict.fromkeys([*persona.where, *state.query.where]))
        return state.without_limits(where).asking(persona=replace(persona, where=where))


class Among(OnName):
    """`watchlist`, or `all`."""

    def apply(self, workspace: Workspace, state: State) -> State:
        if self.name not in ("watchlist", "all"):
            raise unknown("list", self.name, ("watchlist", "all"))
        return state.asking(among=None if self.name == "all" else self.name)


class Together(OnName):
    """One more joins the list. The others count as they are saved, as `recommend` takes them."""

    def apply(self, workspace: Workspace, state: State) -> State:
        other, query = workspace.persona(self.name), state.query
        if other.name == query.persona.name:
            raise SteerError(f"{other.title} is there already.", "Choose someone else.")
        if isinstance(state.rival, Persona) and state.rival.name == other.name:
            state = state.showing(MAIN_VIEW)
        notice = f"The edits to {other.title} count in a group once they are saved."
        return replace(
            state,
            query=query.for_people(query.persona, [*query.company, other]),
            notice=notice if state.draft_of(other.name) else "",
        )


@dataclass(frozen=True)
class Alone(Change):
    """Sends one of the company away, or with no name all of them."""

    name: str = ""

    def apply(self, workspace: Workspace, state: State) -> State:
        query = state.query
        staying = [p for p in query.company if self.name and p.name.lower() != self.name.lower()]
        return replace(state, query=query.for_people(query.persona, staying))
