"""What views and flows may ask of the app: to run a command, say something, or follow a flow."""

from collections.abc import Awaitable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from textual import events

from engine import Recommender, SteerError
from engine.data.text import clean
from steer_tui.explorer.answers import Answers
from steer_tui.explorer.keymap import Keymap
from steer_tui.explorer.motion import Motion
from steer_tui.explorer.settings import remember_theme
from steer_tui.explorer.themed_app import ThemedApp
from steer_tui.session.command import Command
from steer_tui.session.scene import Scene
from steer_tui.session.session import Session
from steer_tui.session.state import State
from steer_tui.session.workspace import Workspace

if TYPE_CHECKING:
    from steer_tui.script.recorder import Recorder

Hint = tuple[str, str, str | None]  # keys, what they do here, and the action that a click takes
Outcome = Command | Awaitable[object] | None  # of an action


class Dropped(Exception):
    """The person left a dialog, which ends the flow that opened it."""


class Host(ThemedApp[None]):
    def __init__(self, session: Session, keymap: Keymap) -> None:
        super().__init__(session.state.theme)
        self.session = session
        self.keymap = keymap
        self.answers = Answers(self, self.redraw)
        self.motion = Motion(session.scene)
        self.recorder: Recorder | None = None
        self.playing: str | None = None  # the action on show while a script plays
        self.key_shown = ""  # to an audience
        self.in_sight = False  # what can wait is left out of the first frame
        self.typed_ahead: list[events.Key] | None = None

    @property
    def scene(self) -> Scene:
        return self.session.scene

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def workspace(self) -> Workspace:
        return self.session.workspace

    @property
    def model(self) -> Recommender:
        return self.session.workspace.model

    def redraw(self) -> None:
        raise NotImplementedError

    async def request(self, what: Command | str) -> None:
        """From the mouse or the palette: a command, or an action by name."""
        raise NotImplementedError

    def actions(self) -> list[str]:
        """The names of those that can be taken where the person is now."""
        raise NotImplementedError

    def do(self, command: Command) -> bool:
        """Whether it was carried out. If not, the status line says why."""
        theme = self.state.theme
        try:
            self.session.run(command)
            if self.recorder:
                self.recorder.add(command)
            if self.state.theme != theme and self.playing is None:
                remember_theme(self.state.theme)
        except SteerError as error:
            self.tell(str(error))
            return False
        self.redraw()
        return True

    def act(self, outcome: Outcome) -> None:
        """While a flow is opening a dialog, keys are kept for it."""
        if isinstance(outcome, Command):
            self.do(outcome)
        elif outcome is not None:
            self.typed_ahead = self.typed_ahead or []
            self.run_worker(self._follow(outcome))

    def tell(self, notice: str) -> None:
        self.session.tell(clean(notice))
        self.redraw()

    def hints(self, footer: Mapping[str, str]) -> list[Hint]:
        """`footer` has the names of some actions, and what they are called together."""
        return [
            ("".join(map(self.keymap.label, names.split())), label, names.split()[-1])
            for names, label in {**footer, "help": "help", "quit": "quit"}.items()
            if any(map(self.keymap.label, names.split()))
        ]

    def release_keys(self) -> None:
        """Hands on what was typed while a dialog was opening or closing."""
        self.call_later(self._hand_on, self.typed_ahead)

    async def _hand_on(self, typed: list[events.Key] | None) -> None:
        """Runs in the app's own queue, so no later key can overtake these."""
        if typed is not None and typed is self.typed_ahead:
            self.typed_ahead = None
            for event in typed:
                await self.on_event(event)

    async def _follow(self, flow: Awaitable[object]) -> None:
        try:
            with suppress(Dropped):
                await flow
        except SteerError as error:
            self.tell(str(error))
        finally:
            self.release_keys()
