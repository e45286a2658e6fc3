"""Commands that open, edit and save personas."""

from dataclasses import dataclass, field, replace

from engine import Persona
from steer_tui.session.command import Change, OnName, OnTitle
from steer_tui.session.state import Draft, State
from steer_tui.session.workspace import Workspace
from steer_tui.wording import title_of


def _opened(state: State, draft: Draft) -> State:
    """The edits of the persona that is left wait among the drafts."""
    others = tuple(d for d in state.every_draft if d.persona.name != draft.persona.name)
    # Choosing the other side's persona swaps the sides, so that they still differ.
    rival = state.query.persona if state.rival == draft.persona else state.rival
    query = state.query.for_people(draft.persona, state.query.company)
    return replace(state, query=query, base=draft.base, drafts=others, rival=rival)


class OpenPersona(OnName):
    """As it is saved, without its unsaved edits."""

    def apply(self, workspace: Workspace, state: State) -> State:
        persona = workspace.persona(self.name)
        return _opened(state, Draft(persona, persona))


class ResumePersona(OpenPersona):
    """As it was left."""

    def apply(self, workspace: Workspace, state: State) -> State:
        draft = state.draft_of(self.name.lower())
        return _opened(state, draft) if draft else super().apply(workspace, state)


def go_to_persona(state: State, name: str) -> OpenPersona:
    return ResumePersona(name) if state.draft_of(name) else OpenPersona(name)


class MarkSeen(OnTitle):
    def apply(self, workspace: Workspace, state: State) -> State:
        title = workspace.model.find(self.title)
        thin = "" if title.modelled else ", but is too little rated to shape it"
        state = state.asking(persona=state.query.persona.having_seen(title.id))
        return replace(state, notice=f"{title.title} joined the history{thin}.")


class Exclude(OnTitle):
    def apply(self, workspace: Workspace, state: State) -> State:
        title = workspace.model.find(self.title)
        state = state.asking(persona=state.query.persona.not_wanting(title.id))
        return replace(state, notice=f"{title.title} will not be listed.")


class Forget(OnTitle):
    def apply(self, workspace: Workspace, state: State) -> State:
        model, persona = workspace.model, state.query.persona
        item_id = persona.entry_named(self.title) or model.find(self.title).id
        state = state.asking(persona=persona.without(item_id))
        return replace(state, notice=f"Forgot {title_of(model, item_id)}.")


class Star(OnTitle):
    """Goes to the persona's file at once, where it has one, and changes nothing else in it."""

    def apply(self, workspace: Workspace, state: State) -> State:
        title = workspace.model.find(self.title)
        state = _starring(workspace, state, title.id, True)
        unsaved = "" if title.id in state.base.shortlist else " Save the persona to keep it."
        return replace(state, notice=f"Starred {title.title}.{unsaved}")

    def undone(self, workspace: Workspace, state: State) -> None:
        item_id, persona = self._id(workspace), state.query.persona
        _starring(workspace, state, item_id, item_id in persona.shortlist)

    redone = undone

    def _id(self, workspace: Workspace) -> str:
        """A shortlist may have ids that this edition of the data lacks."""
        by_id = self.title.startswith("id:")
        return self.title.removeprefix("id:") if by_id else workspace.model.find(self.title).id


class Unstar(Star):
    def apply(self, workspace: Workspace, state: State) -> State:
        item_id = self._id(workspace)
        notice = f"Took {title_of(workspace.model, item_id)} off the shortlist."
        return replace(_starring(workspace, state, item_id, False), notice=notice)


def _starring(workspace: Workspace, state: State, item_id: str, starred: bool) -> State:
    def change(persona: Persona) -> Persona:
        ids = dict.fromkeys([*persona.shortlist, item_id])
        return replace(persona, shortlist=tuple(one for one in ids if starred or one != item_id))

    if workspace.personas.amend(state.base.name, change):
        state = replace(state, base=change(state.base))
    return state.asking(persona=change(state.query.persona))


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


class AmendPersona(KeepPersona):
    """Saves a new version of one that may be open. Its unsaved edits stay, on top of that."""

    def apply(self, workspace: Workspace, state: State) -> State:
        super().apply(workspace, state)

        def amended(draft: Draft) -> Draft:
            if draft.persona.name != self.persona.name:
                return draft
            return Draft(merged(self.persona, draft), self.persona)

        persona, base = amended(Draft(state.query.persona, state.base))
        drafts = tuple(map(amended, state.drafts))
        return replace(state.asking(persona=persona), base=base, drafts=drafts)


def merged(saved: Persona, draft: Draft) -> Persona:
    """The draft's edits, made on `saved` in place of its own base."""

    def lists(name: str) -> tuple[str, ...]:
        theirs, new, old = (getattr(version, name) for version in (saved, *draft))
        kept = (one for one in theirs if one in new or one not in old)
        return tuple(dict.fromkeys([*kept, *(one for one in new if one not in old)]))

    edited = saved.edited(**draft.persona.edits_since(draft.base))
    return replace(edited, where=lists("where"), shortlist=lists("shortlist"))


class DeletePersona(OnName):
    DELETES = True

    def apply(self, workspace: Workspace, state: State) -> State:
        workspace.personas.delete(self.name)
        if state.query.persona.name == self.name:
            first = workspace.model.built_in_personas[0].name
            state = ResumePersona(first).apply(workspace, state)
        others = tuple(draft for draft in state.drafts if draft.persona.name != self.name)
        company = (person for person in state.query.company if person.name != self.name)
        query = state.query.for_people(state.query.persona, company)
        notice = f"Deleted the persona “{self.name}”. Undo brings it back."
        return replace(state, query=query, drafts=others, notice=notice)

    def undone(self, workspace: Workspace, state: State) -> None:
        workspace.personas.restore(self.name)

    def redone(self, workspace: Workspace, state: State) -> None:
        workspace.personas.delete_again(self.name)
