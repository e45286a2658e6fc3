"""The one table of actions. It feeds the keys, the footer, the help and the command palette."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from steer_tui.explorer import moves
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.state import State

if TYPE_CHECKING:
    from steer_tui.explorer.app import Explorer


@dataclass(frozen=True)
class Action:
    name: str  # what keys.toml calls it
    keys: str  # by default; apart by spaces
    title: str
    run: "Command | Callable[[Explorer], object]"
    # Where actions share a key, it goes to the first whose moment it is.
    when: Callable[[State], bool] = lambda state: True


def _flow(name: str) -> Callable[["Explorer"], object]:
    """A function under flows/, imported at first use: dialogs would slow down every start."""
    module, function = name.split(".")
    return lambda app: getattr(import_module(f"steer_tui.explorer.flows.{module}"), function)(app)


def _on_a_title(state: State) -> bool:
    return state.on_a_title


def _in_history(state: State) -> bool:
    return state.view == "history" and not state.in_list


def _on_a_dial(state: State) -> bool:
    return state.view in ("main", "compare", "card") and not state.in_list


GROUPS = {
    "Steer": [
        Action("up", "up k", "Move up", lambda app: moves.vertical(app, -1)),
        Action("down", "down j", "Move down", lambda app: moves.vertical(app, 1)),
        Action("left", "left h", "Turn the dial down", lambda app: moves.sideways(app, -1)),
        Action("right", "right l", "Turn the dial up", lambda app: moves.sideways(app, 1)),
        Action("reset", "0", "Reset this dial", lambda app: Command("reset", app.state.dial)),
        Action("reset-all", "r", "Reset all dials", Command("reset")),
        Action("focus", "tab", "Go between dials and titles", moves.switch_focus),
        Action("steering", "s", "Calibrated or classic", moves.toggle_steering),
        Action("shape", "f", "Shape the list", moves.toggling("shape")),
        Action("undo", "u", "Undo", Command("undo")),
        Action("redo", "U", "Redo", Command("redo")),
    ],
    "Ask": [
        Action(
            "apply",
            "enter",
            "Apply what “why not” found",
            moves.apply_change,
            lambda s: s.view == "why-not",
        ),
        Action("why", "w enter", "Why this title?", moves.toggling("why")),
        Action("why-not", "n", "Why not…?", _flow("asking.why_not")),
        Action("compare", "c", "Compare side by side", _flow("asking.compare")),
        Action("card", "i", "This dial's card", moves.toggling("card")),
        Action("report", "R", "Read the report", moves.toggling("report")),
    ],
    "Personas": [
        Action("next-persona", "p", "Next persona", lambda app: moves.persona(app, 1)),
        Action("previous-persona", "P", "Previous persona", lambda app: moves.persona(app, -1)),
        Action("open-persona", "o", "Open a persona or a user", _flow("personas.open_persona")),
        Action("edit-persona", "e", "Edit the history", moves.toggling("history")),
        Action(
            "add-title",
            "a",
            "Add a title to the history",
            _flow("personas.add_title"),
            lambda s: s.view == "history",
        ),
        Action("forget", "x", "Take it out of the history", _flow("personas.forget"), _in_history),
        Action("seen", "m", "Mark the title as seen", moves.marking("seen")),
        Action(
            "exclude", "x", "Mark the title as not wanted", moves.marking("exclude"), _on_a_title
        ),
        Action("new-persona", "N", "Start from nothing", _flow("personas.new_persona")),
        Action("save-persona", "S", "Save the persona", _flow("personas.save_persona")),
        Action("import", "I", "Import your own history", _flow("personas.import_history")),
    ],
    "Dials": [
        Action("add-dial", "a", "Add any tag as a dial", _flow("dials.add_dial")),
        Action(
            "remove-dial",
            "x",
            "Take this dial off the panel",
            lambda app: Command("remove-dial", app.state.dial),
            _on_a_dial,
        ),
        Action("new-dial", "d", "Make a dial from examples", _flow("dials.new_dial")),
        Action("watch", "v", "Watch another tag", _flow("dials.watch")),
    ],
    "Share": [
        Action("copy-command", "y", "Copy this list's command", _flow("keeping.copy_command")),
        Action("save-list", "E", "Save the list as CSV or JSON", _flow("keeping.save_list")),
        Action("record", "ctrl+r", "Start or stop recording", lambda app: app.toggle_recording()),
        Action("caption", "C", "Caption the recording", _flow("keeping.caption")),
    ],
    "App": [
        Action("palette", "ctrl+p :", "Command palette", _flow("palette.open_palette")),
        Action("switch-data", "D", "Switch data set", _flow("asking.switch_data")),
        Action("delete", "X", "Delete a saved persona or dial", _flow("keeping.delete_saved")),
        Action("theme", "t", "Light or dark", moves.toggle_theme),
        Action("page-up", "pageup", "Page up", lambda app: moves.paging(app, -1)),
        Action("page-down", "pagedown", "Page down", lambda app: moves.paging(app, 1)),
        Action("back", "escape", "Back", moves.back),
        Action("help", "?", "Help", moves.toggling("help")),
        Action("quit", "q ctrl+c", "Quit", lambda app: app.exit()),
    ],
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}

# The footer of each view: the actions whose keys it shows, and what it calls them.
_NUDGE = {"up down": "dial", "left right": "nudge"}
_BACK = {"back": "back"}
FOOTERS = {
    "main": _NUDGE
    | {"next-persona": "persona", "reset-all": "reset", "why": "why", "palette": "more"},
    "list": {
        "up down": "title",
        "why": "why",
        "seen": "seen",
        "exclude": "not wanted",
        "focus": "back",
    },
    "shape": {"up down": "choose", "left right": "change"} | _BACK,
    "history": {"add-title": "add", "forget": "remove", "save-persona": "save"}
    | _BACK
    | {"focus": "titles"},
    "compare": _NUDGE | {"next-persona": "persona", "compare": "other side"} | _BACK,
    "why": {"up down": "title", "left right": "nudge"} | _BACK,
    "why-not": {"why-not": "another"} | _BACK,
    "card": {"up down": "dial", "add-dial": "add", "watch": "watch", "steering": "steering"}
    | _BACK,
    "help": {"up down": "scroll"} | _BACK,
    "report": {"up down": "scroll", "left right": "part"} | _BACK,
}
