"""The persona's history, to edit."""

from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType

from engine import Entry
from steer_tui.explorer.flows.questions import pick_titles
from steer_tui.explorer.keys import FOCUS, key
from steer_tui.explorer.panels.drawing import Line, Span, marked, padded, rule, short_title, wrap
from steer_tui.explorer.panels.view import PAGE_LINES, Controls, Opener
from steer_tui.session.command import Change
from steer_tui.session.persona_commands import Forget, MarkSeen, OpenPersona
from steer_tui.session.state import State
from steer_tui.session.view_commands import GoToLine
from steer_tui.session.workspace import Workspace
from steer_tui.wording import title_of


class HistoryView(Controls):
    NAME = "history"
    OPENER = Opener("edit-persona", "e", "Edit the history", "Personas")
    BINDINGS: ClassVar[list[BindingType]] = [
        FOCUS,
        key("add-title", "a", "add_title", "Add a title to the history", "Personas"),
        key("forget", "x", "forget", "Take it out of the history", "Personas"),
    ]
    KEEPS = ANYWHERE = ("add-title",)
    FOOTER: ClassVar = {
        "add-title": "add",
        "forget": "remove",
        "save-persona": "save",
        "back": "back",
        "focus": "titles",
    }

    @classmethod
    def settled(cls, workspace: Workspace, before: State, after: State, change: Change) -> State:
        if isinstance(change, OpenPersona):
            return replace(after, line=0)
        if isinstance(change, MarkSeen) and not after.in_list:
            added = workspace.model.find(change.title).id
            return replace(after, line=after.query.persona.item_ids.index(added))
        return super().settled(workspace, before, after, change)

    def action_move(self, by: int) -> None:
        self.step(GoToLine, self.scene.state.line, by, len(self._entries))

    def action_page(self, by: int) -> None:
        self.action_move(by * PAGE_LINES)

    def action_turn(self, by: int) -> None:
        """No dial is on show."""

    def action_add_title(self) -> None:
        self.host.act(self._add_title())

    def action_forget(self) -> None:
        if entries := self._entries:
            self.host.do(Forget(f"id:{entries[min(self.scene.state.line, len(entries) - 1)].id}"))

    def draw(self, width: int, height: int) -> list[Line]:
        state, noun = self.scene.state, self.scene.model.data.noun
        title = f"History of {state.query.persona.title}"
        if not self._entries:
            empty = f"Empty. Add a {noun}, or mark one in the list as seen."
            return [rule(title, width), [], *wrap(empty, width, "muted")]
        return self.grid(title, "", len(self._entries), state.line, self._row)

    @property
    def _entries(self) -> tuple[Entry, ...]:
        persona = self.scene.state.query.persona
        return persona.history + persona.unwanted

    async def _add_title(self) -> None:
        titles = await pick_titles(self.host, "Add to the history", "Search by title or author.")
        self.host.do(MarkSeen(titles[0]))

    def _row(self, n: int, width: int, chosen: bool) -> Line:
        entry, wanted = self._entries[n], n < len(self.scene.state.query.persona.history)
        note = "" if entry.stars is None else f" {entry.stars:g}/5"
        note = note if wanted else " not wanted"
        title = short_title(title_of(self.scene.model, entry.id), width - 2 - len(note))
        line = [Span(title, "" if wanted else "muted"), Span(note, "muted")]
        return marked(padded(line, width - 2), chosen, GoToLine(n + 1))
