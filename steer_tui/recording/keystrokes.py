"""The key that a person would press for a command. A script holds actions, and no keys."""

from textual.events import Key

from steer_tui.explorer.keymap import Keymap
from steer_tui.explorer.views import VIEWS
from steer_tui.script.file import Step
from steer_tui.session.dial_commands import Nudge, Reset, SetDials
from steer_tui.session.scene import Scene
from steer_tui.session.view_commands import Select, Show

MOST_REPEATS = 5

_VERBS_OF_ACTION = {
    "ask": "ask",
    "hold": "hold release",
    "steering": "steering",
    "undo": "undo",
    "redo": "redo",
    "limits": "limit remove-limit",
    "more-like": "more-like",
    "less-like": "less-like",
    "star": "star unstar",
    "watchlist": "among",
    "together": "together alone",
    "seen": "seen",
    "exclude": "exclude",
    "save-persona": "save-persona",
    "add-dial": "add-dial",
    "remove-dial": "remove-dial",
    "new-dial": "new-dial",
    "keep-dial": "word-dial",
    "watch": "watch",
    "compare": "compare",
    "why-not": "why-not",
    "copy-command": "copy-command",
    "save-list": "save-list",
    "switch-data": "data",
    "delete": "delete-persona delete-dial",
    "theme": "theme",
}
_ACTION_OF = {verb: name for name, verbs in _VERBS_OF_ACTION.items() for verb in verbs.split()}


def keys_for(step: Step, before: Scene, after: Scene, keymap: Keymap) -> str:
    """Empty where it takes the mouse, or different keys in a row."""
    action, times = _presses(step, before, after)
    label = keymap.label(action) if action in keymap.bindings else ""
    return " ".join([label] * times) if label and times <= MOST_REPEATS else ""


def key_label(pressed: Key, keymap: Keymap) -> str:
    """A key that was really pressed, as the footer names its action's; empty if it has none."""
    return next((keymap.label(name) for name in keymap.bindings if keymap.has(name, pressed)), "")


def _presses(step: Step, before: Scene, after: Scene) -> tuple[str, int]:
    was, now = before.state, after.state
    match step.command:
        case Nudge(_, by):
            return _either("left", "right", by)
        case SetDials(((_, notch),)):
            return _either("left", "right", round(notch - was.query.notch(now.dial)))
        case Reset(name):
            return "reset" if name else "reset-all", 1
        case Show(view):
            return opener.name if (opener := VIEWS[view].OPENER) else "back", 1
        case Select() if before.on_a_title:
            return _either("up", "down", after.rank - before.rank)
        case Select():
            return "focus", 1
    match step.words.verb:
        case "dial" | "line" if was.in_list:
            return "focus", 1
        case "line":
            return _either("up", "down", now.line - was.line)
        case "dial" if was.dial in after.dials:
            return _either("up", "down", after.dials.index(now.dial) - after.dials.index(was.dial))
        case "persona" | "resume":
            return _to_persona(before, now.query.persona.name), 1
    return _ACTION_OF.get(step.words.verb, ""), 1


def _either(back: str, forward: str, by: int) -> tuple[str, int]:
    return forward if by > 0 else back, abs(by)


def _to_persona(before: Scene, name: str) -> str:
    names = [persona.name for persona in before.personas]
    at = names.index(before.state.query.persona.name)
    neighbours = {names[at - 1]: "previous-persona", names[(at + 1) % len(names)]: "next-persona"}
    return neighbours.get(name, "open-persona")
