"""The explorer: turns keys and clicks into commands, runs them, and shows the result."""

from collections.abc import Awaitable
from contextlib import suppress
from inspect import isawaitable
from pathlib import Path
from typing import TYPE_CHECKING

from textual import events

from engine.data.text import clean
from engine.errors import SteerError
from engine.workbench.bench import Workbench
from steer_tui.explorer.actions import ACTIONS, FOOTERS
from steer_tui.explorer.keymap import Keymap
from steer_tui.explorer.screen import MainScreen
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.session import Session
from steer_tui.explorer.session.state import State
from steer_tui.explorer.settings import remember_theme
from steer_tui.explorer.themes import ThemedApp

if TYPE_CHECKING:
    from steer_tui.recording.recorder import Recorder


class Dropped(Exception):
    """The person left a dialog, which ends the flow that opened it."""


class Explorer(ThemedApp[None]):
    def __init__(self, session: Session, keymap: Keymap | None = None) -> None:
        super().__init__(session.state.theme)
        self.session = session
        self.keymap = keymap or Keymap()
        self.recorder: Recorder | None = None
        self.playing: str | None = None  # the action on show while a script plays
        self._typed_ahead: list[events.Key] | None = None

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self.session.scene)
        return self.main

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def bench(self) -> Workbench:
        return self.session.bench

    def do(self, command: Command) -> None:
        theme = self.state.theme
        try:
            self.session.run(command)
            if self.recorder:
                self.recorder.add(command, self.session)
            if self.state.theme != theme and self.playing is None:
                remember_theme(self.state.theme)
        except SteerError as error:
            self.session.tell(clean(str(error)))
        self.redraw()

    def tell(self, notice: str) -> None:
        self.session.tell(clean(notice))
        self.redraw()

    def redraw(self) -> None:
        self.theme = self.state.theme
        self.main.show(self.session.scene)

    def act(self, what: Command | str) -> None:
        """Carries out a command, or an action by name."""
        run = what if isinstance(what, Command) else ACTIONS[what].run
        result = run if isinstance(run, Command) else run(self)
        if isinstance(result, Command):
            self.do(result)
        elif isawaitable(result):
            self._typed_ahead = self._typed_ahead or []
            self.run_worker(self._follow(result))

    def press(self, key: str, character: str | None) -> None:
        if action := self.keymap.action(key, character, self.state):
            self.act(action.name)

    def hints(self) -> list[tuple[str, str, str | None]]:
        """For the footer: keys, what they do here, and the action that a click there takes."""
        state = self.state
        shown = FOOTERS["list" if state.in_list and state.view != "why" else state.view]
        return [
            ("".join(map(self.keymap.label, names.split())), label, names.split()[-1])
            for names, label in (shown | {"help": "help", "quit": "quit"}).items()
        ]

    def toggle_recording(self, path: Path | None = None) -> None:
        from steer_tui.recording.recorder import Recorder

        try:
            if stopped := self.recorder:
                self.recorder = None
                stopped.finish()
                self.session.tell(f"Recorded. Play it with: steer-tui replay {stopped.path}")
            else:
                self.recorder = Recorder(self.session, path)
                stop, caption = self.keymap.label("record"), self.keymap.label("caption")
                self.session.tell(f"Recording. {stop} stops; {caption} adds a caption.")
        except SteerError as error:
            self.session.tell(clean(str(error)))
        self.redraw()

    async def on_event(self, event: events.Event) -> None:
        """Keys are taken here, in the order typed, before any can go to the wrong screen."""
        if not isinstance(event, events.Key) or event.is_forwarded or event.key == "ctrl+q":
            await super().on_event(event)
        elif self._typed_ahead is not None:
            self._typed_ahead.append(event)
        elif self.screen is self.main:
            self.press(event.key, event.character)
        else:
            await super().on_event(event)

    def release_keys(self) -> None:
        """Hands on what was typed while a dialog was opening."""
        typed, self._typed_ahead = self._typed_ahead or [], None
        for event in typed:
            self.post_message(events.Key(event.key, event.character))

    async def _follow(self, flow: Awaitable[object]) -> None:
        try:
            with suppress(Dropped):
                await flow
        except SteerError as error:
            self.tell(str(error))
        finally:
            self.release_keys()
