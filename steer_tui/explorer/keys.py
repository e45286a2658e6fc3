"""How a key is declared, and the keys for getting about, which each view gives its own meaning."""

from textual.binding import Binding
from textual.dom import DOMNode

GROUPS = ("Steer", "Choose", "Ask", "Personas", "Dials", "Share", "App")


def key(name: str, keys: str, action: str, title: str, group: str) -> Binding:
    """`name` is what keys.toml calls it; `title` and `group` are for the help and the palette."""
    return Binding(keys, action, title, id=name, group=Binding.Group(group))


def bindings_of(kind: type[DOMNode]) -> dict[str, Binding]:
    """A class's own and inherited ones, by name."""
    declared = (b for base in reversed(kind.__mro__) for b in vars(base).get("BINDINGS", ()))
    return {b.id: b for b in declared if isinstance(b, Binding) and b.id}


MOVE = (
    key("up", "up,k", "move(-1)", "Move up", "Steer"),
    key("down", "down,j", "move(1)", "Move down", "Steer"),
)
TURN = (
    key("left", "left,h", "turn(-1)", "Turn the dial down", "Steer"),
    key("right", "right,l", "turn(1)", "Turn the dial up", "Steer"),
)
PAGE = (
    key("page-up", "pageup", "page(-1)", "Page up", "App"),
    key("page-down", "pagedown", "page(1)", "Page down", "App"),
)
FOCUS = key("focus", "tab", "switch_focus", "Go between dials and titles", "Steer")
BACK = key("back", "escape", "back", "Back", "App")
REMOVE_DIAL = key("remove-dial", "x", "remove_dial", "Take this dial off the panel", "Dials")
EXCLUDE = key("exclude", "x", "exclude", "Mark the title as not wanted", "Personas")
