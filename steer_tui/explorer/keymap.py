"""Which key does what: the defaults of the table of actions, under a person's keys.toml."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from textual.keys import Keys

from engine.errors import SteerError, unknown
from steer_tui.explorer.actions import ACTIONS, Action
from steer_tui.explorer.session.state import State

FORMAT = 1
_NAMED_KEYS = {key.value for key in Keys}
_LABELS = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
}


class Keymap:
    def __init__(self, remapped: Mapping[str, list[str]] | None = None) -> None:
        """A key given to one action is taken from those that have it by default."""
        remapped = remapped or {}
        taken = {key for keys in remapped.values() for key in keys}
        self._keys = {
            name: remapped.get(name, [key for key in action.keys.split() if key not in taken])
            for name, action in ACTIONS.items()
        }

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            settings = tomllib.loads(path.read_text("utf-8-sig"))
            return cls(_checked(settings))
        except FileNotFoundError:
            return cls()
        except (OSError, ValueError, SteerError) as error:
            raise SteerError(f"{path} cannot be used.", str(error)) from error

    def action(self, key: str, character: str | None, state: State) -> Action | None:
        pressed = {key, character} if character and character.isprintable() else {key}
        wanted = (ACTIONS[name] for name, keys in self._keys.items() if pressed & set(keys))
        return next((action for action in wanted if action.when(state)), None)

    def label(self, name: str) -> str:
        """An action's first key, as a person reads it."""
        return self.labels(name).partition(" ")[0]

    def labels(self, name: str) -> str:
        return " ".join(_LABELS.get(key, key.replace("ctrl+", "^")) for key in self._keys[name])


def _checked(settings: dict[str, object]) -> dict[str, list[str]]:
    if settings.pop("format", FORMAT) != FORMAT:
        raise SteerError(f"This steer-tui reads format {FORMAT}.", "Upgrade, or mend that line.")
    remapped = {}
    for name, value in settings.items():
        if name not in ACTIONS:
            raise unknown("action", name, ACTIONS)
        keys = value if isinstance(value, list) else str(value).split()
        remapped[name] = [key if len(key) == 1 else key.lower() for key in map(str, keys)]
        for key in remapped[name]:
            if len(key) != 1 and key not in _NAMED_KEYS:
                raise unknown("key", key, sorted(_NAMED_KEYS))
    return remapped
