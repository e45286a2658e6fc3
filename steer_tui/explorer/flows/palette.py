"""The command palette: every action, and every persona, controller and theme by name."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import cast

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

import engine
from steer_tui.explorer.host import Host
from steer_tui.session.command import Command
from steer_tui.session.dial_commands import SetOption, SetSteering
from steer_tui.session.persona_commands import OpenPersona, go_to_persona
from steer_tui.session.view_commands import SetTheme
from steer_tui.themes import THEMES

KEYS_ONLY = ("up", "down", "page-up", "page-down", "palette")


def open_palette(host: Host) -> None:
    host.session.refresh()
    host.push_screen(CommandPalette([_Everything], placeholder="What do you want to do?"))


class _Everything(Provider):
    async def discover(self) -> Hits:
        for title, shown, run in self._entries():
            yield DiscoveryHit(shown, run, text=title)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, shown, run in self._entries():
            if score := matcher.match(title):
                yield Hit(score, shown, run, text=title)

    def _entries(self) -> Iterator[tuple[str, Content, Callable[[], Awaitable[None]]]]:
        host = cast(Host, self.app)
        for title, what in _offers(host):
            key = host.keymap.label(what) if isinstance(what, str) else ""
            yield title, Content.assemble(title, (f"  {key}", "dim")), partial(host.request, what)


def _offers(host: Host) -> Iterator[tuple[str, Command | str]]:
    state = host.state
    for name in host.actions():
        if name not in KEYS_ONLY:
            yield host.keymap.bindings[name].description, name
    if state.query.persona != state.base:
        yield "Discard the unsaved edits", OpenPersona(state.base.name)
    yield from ((f"Persona: {p.title}", go_to_persona(state, p.name)) for p in host.scene.personas)
    yield from ((f"Steering: {name}", SetSteering(name)) for name in engine.choices("steering"))
    yield from ((f"Taste: {name}", SetOption("taste", name)) for name in engine.choices("taste"))
    yield from ((f"Theme: {name}", SetTheme(name)) for name in THEMES)
