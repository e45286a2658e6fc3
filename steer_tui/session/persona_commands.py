"""Commands that open, edit and save personas."""

from dataclasses import dataclass, field, replace

from engine import Persona
from steer_tui.session.command import Change
from steer_tui.session.state import Draft, State
from steer_tui.session.workspace import Workspace
from steer_tui.wording import title_of


def _opened(state: State, draft: Draft) -> State:
    """The edits of the persona that is left wait among the drafts."""
    others = tuple(d for d in state.every_draft if d.persona.name != draft.persona.name)
    # Choosing the other side's persona swaps the sides, so that they still differ.
    rival = state.query.persona if state.rival == draft.persona else state.rival
    company = tuple(other for other in state.query.company if other.name != draft.persona.name)
    among = state.query.among if draft.persona.watchlist else None
    state = state.asking(persona=draft.persona, company=company, among=among)
    return replace(state, base=draft.base, drafts=others, rival=rival)


@dataclass(frozen=True)
class OpenPersona(Change):
    """As it is saved, without its unsaved edits."""

    name: str

    def apply(self, workspace: Workspace, state: State) -> State:
        persona = workspace.persona(self.name)
        return _opened(state, Draft(persona, persona))


@dataclass(frozen=True)
class ResumePersona(OpenPersona):
    """As it was left."""

    def apply(self, workspace: Workspace, state: State) -> State:
        draft = state.draft_of(self.name.lower())
        return _opened(state, draft) if draft else super().apply(workspace, state)


def go_to_persona(state: State, name: str) -> OpenPersona:
    return ResumePersona(name) if state.draft_of(name) else OpenPersona(name)


@dataclass(frozen=True)
class MarkSeen(Change):
    title: str  # loosely typed, or `id:ID`

    def apply(self, workspace: Workspace, state: State) -> State:
        title = workspace.model.find(self.title)
        thin = "" if title.modelled else ", but is too little rated to shape it"
        state = state.asking(persona=state.query.persona.having_seen(title.id))
        return replace(state, notice=f"{title.title} joined the history{thin}.")


@dataclass(frozen=True)
class Exclude(Change):
    title: str

    def apply(self, workspace: Workspace, state: State) -> State:
        title = workspace.model.find(self.title)
        state = state.asking(persona=state.query.persona.not_wanting(title.id))
        return replace(state, notice=f"{title.title} will not be listed.")


@dataclass(frozen=True)
class Forget(Change):
    title: str

    def apply(self, workspace: Workspace, state: State) -> State:
        model, persona = workspace.model, state.query.persona
        item_id = persona.entry_named(self.title) or model.find(self.title).id
        state = state.asking(persona=persona.without(item_id))
        return replace(state, notice=f"Forgot {title_of(model, item_id)}.")


@dataclass(frozen=True)
class Star(Change):
    title: str

    def apply(self, workspace: Workspace, state: State) -> State:
        title, starred = workspace.model.find(self.title), state.query.persona.shortlist
        state = _shortlisting(workspace, state, tuple(dict.fromkeys([*starred, title.id])))
        unsaved = "" if state.query.persona == state.base else " Save the persona to keep it."
        return replace(state, notice=f"Starred {title.title}.{unsaved}")


@dataclass(frozen=True)
class Unstar(Star):
    def apply(self, workspace: Workspace, state: State) -> State:
        starred = state.query.persona.shortlist
        item_id = self.title.removeprefix("id:")
        item_id = item_id if item_id in starred else workspace.model.find(self.title).id
        state = _shortlisting(workspace, state, tuple(one for one in starred if one != item_id))
        return replace(
            state, notice=f"Took {title_of(workspace.model, item_id)} off the shortlist."
        )


def _shortlisting(workspace: Workspace, state: State, shortlist: tuple[str, ...]) -> State:
    """A star goes to the persona's file at once, if that is all that would change in it."""
    before = state.query.persona
    after = replace(before, shortlist=shortlist)
    if workspace.personas.on_disk(before.name) != before:
        return state.asking(persona=after)
    workspace.personas.save(after, before)
    return replace(state.asking(persona=after), base=after)


@dataclass(frozen=True)
class SavePersona(Change):
    title: str
    over: Persona | None = field(default=None, compare=False)  # the file that it may replace

    def apply(self, workspace: Workspace, state: State) -> State:
        name = workspace.model.library.personas.checked_name(self.title)
        persona = state.query.persona
        if persona.name != name:
            persona = replace(persona, name=name, title=self.title.strip(), about="")
        workspace.personas.save(persona, self.over)
        others = tuple(draft for draft in state.drafts if draft.persona.name != name)
        state = replace(state.asking(persona=persona), base=persona, drafts=others)
        return replace(state, notice=f"Saved as “{name}”.")


@dataclass(frozen=True)
class KeepPersona(Change):
    """Saves one that comes from outside the state: an import, a merge, or a script's own."""

    persona: Persona
    over: Persona | None = field(default=None, compare=False)

    def apply(self, workspace: Workspace, state: State) -> State:
        name = workspace.model.library.personas.checked_name(self.persona.name)
        workspace.personas.save(replace(self.persona, name=name), self.over)
        return state


@dataclass(frozen=True)
class DeletePersona(Change):
    DELETES = True
    name: str

    def apply(self, workspace: Workspace, state: State) -> State:
        workspace.personas.delete(self.name)
        if state.query.persona.name == self.name:
            first = workspace.model.built_in_personas[0].name
            state = ResumePersona(first).apply(workspace, state)
        others = tuple(draft for draft in state.drafts if draft.persona.name != self.name)
        notice = f"Deleted the persona “{self.name}”. Undo brings it back."
        return replace(state, drafts=others, notice=notice)

    def undone(self, workspace: Workspace) -> None:
        workspace.personas.restore(self.name)

    def redone(self, workspace: Workspace) -> None:
        workspace.personas.delete_again(self.name)
