"""The explorer, driven by a script: with pause, step and speed, until the person takes over."""

from collections import deque
from collections.abc import Mapping

from textual import events
from textual.timer import Timer

from steer_tui.explorer.app import Explorer
from steer_tui.explorer.host import Hint
from steer_tui.explorer.keymap import Keymap
from steer_tui.recording.timeline import Beat
from steer_tui.session.command import Command
from steer_tui.session.session import Session
from steer_tui.session.view_commands import Caption

SLOWEST, FASTEST = 0.125, 16.0


class Scripted(Explorer):
    """Shows beats as it is told to. Rendering uses it as it is; `Player` adds a clock."""

    def __init__(self, session: Session, first: Beat, keymap: Keymap | None = None) -> None:
        for step in first.steps:
            session.run(step.command)
        session.tell("")
        super().__init__(session, keymap)
        self.playing = ""

    def perform(self, beat: Beat) -> None:
        for step in beat.steps:
            self.session.run(step.command)
        actions = [step.words for step in beat.steps if not isinstance(step.command, Caption)]
        self.playing = str(actions[-1]) if actions else ""
        self.redraw()


class Player(Scripted):
    def __init__(
        self, session: Session, beats: list[Beat], speed: float = 1, keymap: Keymap | None = None
    ) -> None:
        super().__init__(session, beats[0], keymap)
        self._hold, self._coming = beats[0].hold, deque(beats[1:])
        self._total, self._speed, self._paused = len(beats), speed, False
        self._timer: Timer | None = None

    def on_mount(self) -> None:
        self._wait()

    async def request(self, what: Command | str) -> None:
        if self.playing is None:
            await super().request(what)

    async def press(self, event: events.Key) -> None:
        if self.playing is None:
            await super().press(event)
            return
        key, character = event.key, event.character
        if key in ("q", "ctrl+c"):
            self.exit()
        elif key in ("escape", "enter"):
            self._hand_over()
        elif key in ("right", "l", "space"):
            self._paused = key != "space" or not self._paused
            self._wait() if key == "space" else self._advance()
        elif character in ("+", "=", "-"):
            self._speed = min(max(self._speed * (0.5 if character == "-" else 2), SLOWEST), FASTEST)
            self._wait()
        self.redraw()

    def hints(self, footer: Mapping[str, str]) -> list[Hint]:
        if self.playing is None:
            return super().hints(footer)
        at = f"{self._total - len(self._coming)}/{self._total}"
        return [
            (at, "paused" if self._paused else "playing", None),
            ("space", "play" if self._paused else "pause", None),
            ("→", "step", None),
            ("+ −", f"speed {self._speed:g}×", None),
            ("esc", "take over", None),
            ("q", "quit", None),
        ]

    def _wait(self) -> None:
        if self._timer:
            self._timer.stop()
        if self.playing is not None and not self._paused:
            self._timer = self.set_timer(max(self._hold / self._speed, 0.01), self._tick)

    def _tick(self) -> None:
        if self.playing is not None and not self._paused:  # it may have fired just before a key
            self._advance()

    def _advance(self) -> None:
        if not self._coming:
            self._hand_over()
            return
        beat = self._coming.popleft()
        self.perform(beat)
        self._hold = beat.hold
        self._wait()

    def _hand_over(self) -> None:
        self.playing = None
        self._wait()
        self.session.run(Caption())
        self.session.connect()
        self.tell(self.state.notice or "The controls are yours.")
