"""Two lists under the same dials: another persona's, or another controller's."""

from dataclasses import replace
from typing import ClassVar

import engine
from steer_tui.explorer.dialogs import Choice
from steer_tui.explorer.flows.questions import persona_choice, pick
from steer_tui.explorer.panels.dials import DialControls
from steer_tui.explorer.panels.view import Opener
from steer_tui.session.command import Change, Command
from steer_tui.session.state import State
from steer_tui.session.view_commands import ComparePersona, CompareSteering
from steer_tui.session.workspace import Workspace


class CompareView(DialControls):
    NAME = "compare"
    OPENS_BY_NAME = False
    OPENER = Opener("compare", "c", "Compare side by side", "Ask")
    FOOTER: ClassVar = {
        "up down": "dial",
        "left right": "nudge",
        "together": "for both",
        "next-persona": "persona",
        "compare": "other side",
        "back": "back",
    }

    @classmethod
    def settled(cls, workspace: Workspace, before: State, after: State, change: Change) -> State:
        return replace(after, in_list=False)  # neither list has a cursor

    @classmethod
    def reopening(cls, state: State) -> list[Command]:
        # Two personas are set up together, since each may have edits.
        return [CompareSteering(state.rival)] if isinstance(state.rival, str) else []

    async def open(self) -> None:
        host = self.host
        host.session.refresh()
        query = host.state.query
        choices = [
            persona_choice(host, persona, f"persona {persona.name}")
            for persona in host.scene.personas
            if persona != host.state.base or persona != query.persona
        ] + [
            Choice(f"steering {n}", f"{n} steering", f"{query.persona.title}, steered otherwise")
            for n in engine.choices("steering")
            if n != query.steering
        ]
        note = "Another persona as it is saved, under the same dials; or another controller."
        kind, name = (await pick(host, "Compare with", note, choices)).split(" ", 1)
        host.do(ComparePersona(name) if kind == "persona" else CompareSteering(name))
