"""The dials beside the list."""

from typing import ClassVar

from textual.binding import BindingType

from steer_tui.explorer.keys import FOCUS
from steer_tui.explorer.panels.dials import DialControls
from steer_tui.session.command import Change, Command
from steer_tui.session.dial_commands import ChooseDial
from steer_tui.session.scene import reading
from steer_tui.session.state import MAIN_VIEW, State
from steer_tui.session.workspace import Workspace


class MainView(DialControls):
    NAME = MAIN_VIEW
    BINDINGS: ClassVar[list[BindingType]] = [FOCUS]
    FOOTER: ClassVar = {
        "up down": "dial",
        "left right": "nudge",
        "next-persona": "persona",
        "why": "why",
        "hold": "hold",
        "palette": "more",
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
        if not state.query.notches:
            return f"Press {key('right')} to turn {state.dial} up, and watch the list move."
        means = (reading(self.scene.listing.items, tag) for tag in (state.watched, state.dial))
        if any(mean and mean.estimated for mean in means):
            return "~ marks an estimate from the direction, where a title has no known score."
        return ""
