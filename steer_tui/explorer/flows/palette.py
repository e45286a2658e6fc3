"""The command palette: every action, and every persona, controller and theme by name."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from engine.steering.controllers import CONTROLLERS
from steer_tui.explorer.actions import ACTIONS
from steer_tui.explorer.app import Explorer
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.themes import THEMES

KEYS_ONLY = ("up", "down", "page-up", "page-down", "palette")


def open_palette(app: Explorer) -> None:
    app.push_screen(CommandPalette([_Everything], placeholder="What do you want to do?"))


class _Everything(Provider):
    async def discover(self) -> Hits:
        for title, shown, run in self._entries():
            yield DiscoveryHit(shown, run, text=title)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, shown, run in self._entries():
            if score := matcher.match(title):
                yield Hit(score, shown, run, text=title)

    def _entries(self) -> Iterator[tuple[str, Content, partial[None]]]:
        app = cast(Explorer, self.app)
        entries: list[tuple[str, str, Command | str]] = [
            (action.title, app.keymap.label(name), name)
            for name, action in ACTIONS.items()
            if name not in KEYS_ONLY
        ]
        entries += [
            (f"Persona: {p.title}", "", Command("persona", p.name))
            for p in app.session.scene.personas
        ]
        entries += [(f"Steering: {name}", "", Command("steering", name)) for name in CONTROLLERS]
        entries += [(f"Theme: {name}", "", Command("theme", name)) for name in THEMES]
        for title, key, what in entries:
            yield title, Content.assemble(title, (f"  {key}", "dim")), partial(app.act, what)
