"""The dials beside the list."""

from typing import ClassVar

from textual.binding import BindingType

from steer_tui.explorer.keys import FOCUS
from steer_tui.explorer.panels.dials import DialControls
from steer_tui.explorer.panels.drawing import cut
from steer_tui.session.command import Change, Command
from steer_tui.session.dial_commands import ChooseDial
from steer_tui.session.scene import reading
from steer_tui.session.state import MAIN_VIEW, MOST_RANK, TOP, State
from steer_tui.session.workspace import Workspace


class MainView(DialControls):
    NAME = MAIN_VIEW
    BINDINGS: ClassVar[list[BindingType]] = [FOCUS]
    FOOTER: ClassVar = {
        "up down": "dial",
        "left right": "nudge",
        "ask": "ask",
        "next-persona": "persona",
        "focus": "titles",
        "palette": "more",
        "limits": "limits",
        "hold": "hold",
        "why": "why",
        "reset-all": "reset",
    }

    @classmethod
    def settled(cls, workspace: Workspace, before: State, after: State, change: Change) -> State:
        return after  # back from a title's sheet, the cursor is still on that title

    @classmethod
    def reopening(cls, state: State) -> list[Command]:
        return []

    @classmethod
    def refocusing(cls, state: State) -> Command:
        return ChooseDial(state.dial)

    def action_back(self) -> None:
        """There is nowhere further back."""

    def hint(self) -> str:
        state, key = self.scene.state, self.host.keymap.label
        if self.host.playing is not None:
            return ""
        if state.in_list:
            return self._about_chosen()
        if not state.query.notches:
            turn = f"Press {key('right')} to turn {state.dial} up"
            return f"{turn}, or {key('ask')} to say what you want."
        means = (reading(self.scene.listing.items, tag) for tag in (self.scene.barred, state.dial))
        if any(mean and mean.estimated for mean in means):
            return "~ marks a guess, where a title has no known score."
        return f"{key('focus')} goes to the titles, to read about one or star it."

    def _about_chosen(self) -> str:
        """Its premise, where no card stands beside the list."""
        chosen, key = self.scene.chosen, self.host.keymap.label
        if self.scene.rank == TOP:
            return f"{key('down')} goes on past the first {TOP}, as far as {MOST_RANK}."
        if chosen and chosen.facts["about"] and not self.screen.query_one("CardPanel").size:
            return cut(chosen.facts["about"], self.app.size.width - 4)
        return ""
