"""The explorer, driven by a script: with pause, step and speed, until the person takes over."""

from collections import deque

from textual.timer import Timer

from steer_tui.explorer.app import Explorer
from steer_tui.explorer.keymap import Keymap
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.session import Session
from steer_tui.recording.timeline import Beat

SLOWEST, FASTEST = 0.125, 16.0


class Scripted(Explorer):
    """Shows beats as it is told to. Rendering uses it as it is; `Player` adds a clock."""

    def __init__(self, session: Session, first: Beat, keymap: Keymap | None = None) -> None:
        for command in first.commands:
            session.run(command)
        session.tell("")
        super().__init__(session, keymap)
        self.playing = ""

    def perform(self, beat: Beat) -> None:
        for command in beat.commands:
            self.session.run(command)
        actions = [command for command in beat.commands if command.verb != "caption"]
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

    def act(self, what: Command | str) -> None:
        if self.playing is None:
            super().act(what)

    def press(self, key: str, character: str | None) -> None:
        if self.playing is None:
            super().press(key, character)
            return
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

    def hints(self) -> list[tuple[str, str, str | None]]:
        if self.playing is None:
            return super().hints()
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
        self.session.run(Command("caption"))
        self.session.adopt_saved()
        self.tell(self.state.notice or "The controls are yours.")
