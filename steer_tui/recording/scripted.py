"""The explorer, showing a script's beats as it is told to. It has no clock of its own."""

from dataclasses import dataclass
from math import ceil

from textual.widgets import Input

from steer_tui.explorer.app import Explorer
from steer_tui.explorer.ask_dialog import AskDialog
from steer_tui.explorer.keymap import Keymap
from steer_tui.recording.keystrokes import keys_for
from steer_tui.recording.timeline import Beat
from steer_tui.session.request_commands import Ask
from steer_tui.session.session import Session
from steer_tui.session.view_commands import Caption

LETTER_SECONDS, READING_SECONDS = 0.06, 1.5
MOST_TYPED_FRAMES = 24


@dataclass(frozen=True)
class Staging:
    """What the audience sees beside the explorer itself."""

    badge: bool = True  # the action that is being played
    keys: bool = False
    motion: bool = True


class TypedRequest(AskDialog):
    """The dialog for a request, with the script at the keyboard."""

    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False

    def type(self, text: str) -> None:
        field = self.query_one(Input)
        field.value = text
        field.action_end()
        self.say(self._reading(text))

    async def _follow_typing(self, text: str) -> None:
        """That goes by the real clock, and its suggestions would only flicker past."""


class Scripted(Explorer):
    def __init__(
        self,
        session: Session,
        first: Beat,
        keymap: Keymap | None = None,
        staging: Staging | None = None,
    ) -> None:
        super().__init__(begun(session, first), keymap)
        self.staging = staging or Staging()
        self.playing = ""
        self._action = self._keys = ""

    def perform(self, beat: Beat) -> None:
        self.run_steps(beat)
        self.redraw()

    def run_steps(self, beat: Beat) -> None:
        self._action = self._keys = ""
        for step in beat.steps:
            before = self.scene
            self.session.run(step.command)
            if not isinstance(step.command, Caption):
                self._action = str(step.words)
                self._keys = keys_for(step, before, self.scene, self.keymap)

    def redraw(self) -> None:
        if self.playing is not None:
            self.playing = self._action if self.staging.badge else ""
            self.key_shown = self._keys if self.staging.keys else ""
        super().redraw()

    def request_dialog(self) -> TypedRequest:
        return TypedRequest(self.model, self.state, [], "")


def begun(session: Session, first: Beat) -> Session:
    for step in first.steps:
        session.run(step.command)
    session.tell("")
    return session


def typing(beat: Beat) -> list[tuple[str, float]]:
    """The beat's request as it is typed beforehand: each stage of it, and its seconds."""
    requests = [step.command.text for step in beat.steps if isinstance(step.command, Ask)]
    if not (text := "".join(requests[-1:])):
        return []
    letters = max(ceil(len(text) / MOST_TYPED_FRAMES), 2)
    stages = [(text[:end], 2 * LETTER_SECONDS) for end in range(0, len(text), letters)]
    return [*stages, (text, READING_SECONDS)]
