"""The table of verbs. Each gives a new state, or raises SteerError and changes nothing."""

from collections.abc import Callable

from engine.workbench.bench import Workbench
from steer_tui.explorer.session import dial_verbs, persona_verbs, view_verbs
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.state import State

Verb = Callable[[Workbench, State, Command], State]

VERBS: dict[str, Verb] = {
    "dial": dial_verbs.choose,
    "nudge": dial_verbs.nudge,
    "set": dial_verbs.set_notch,
    "reset": dial_verbs.reset,
    "add-dial": dial_verbs.add,
    "remove-dial": dial_verbs.remove,
    "new-dial": dial_verbs.from_examples,
    "delete-dial": dial_verbs.delete,
    "watch": dial_verbs.watch,
    "steering": dial_verbs.steering,
    "shape": dial_verbs.shape,
    "persona": persona_verbs.choose,
    "seen": persona_verbs.seen,
    "exclude": persona_verbs.exclude,
    "forget": persona_verbs.forget,
    "save-persona": persona_verbs.save,
    "define-persona": persona_verbs.define,
    "delete-persona": persona_verbs.delete,
    "compare": view_verbs.compare,
    "show": view_verbs.show,
    "select": view_verbs.select,
    "line": view_verbs.line,
    "page": view_verbs.page,
    "why-not": view_verbs.why_not_title,
    "copy-command": view_verbs.copied,
    "save-list": view_verbs.list_saved,
    "theme": view_verbs.theme,
    "caption": view_verbs.caption,
}
