"""A script, played for an audience: at its own pace or the presenter's, until they take over."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from textual import events
from textual.timer import Timer

from steer_tui.explorer.host import Hint
from steer_tui.explorer.keymap import Keymap
from steer_tui.recording.keystrokes import key_label
from steer_tui.recording.scripted import Scripted, Staging, TypedRequest, begun, typing
from steer_tui.recording.timeline import Beat, caption_starts, session_like
from steer_tui.session.command import Command
from steer_tui.session.session import Session
from steer_tui.session.view_commands import Caption

SLOWEST, FASTEST = 0.125, 16.0


class Player(Scripted):
    def __init__(
        self,
        session: Session,
        beats: list[Beat],
        speed: float = 1,
        keymap: Keymap | None = None,
        staging: Staging | None = None,
        *,
        paused: bool = False,
    ) -> None:
        self._first_model = session.workspace.model
        super().__init__(session, beats[0], keymap, staging)
        self._beats, self._at = beats, 0
        self._speed, self._paused = speed, paused
        self._timer: Timer | None = None
        self._dialog: TypedRequest | None = None  # while the next beat's request is typed

    @property
    def animated(self) -> bool:
        return super().animated and self.staging.motion

    def on_mount(self) -> None:
        self._wait()

    async def request(self, what: Command | str) -> None:
        if self.playing is None:
            await super().request(what)

    async def on_event(self, event: events.Event) -> None:
        if self._dialog and isinstance(event, events.InputEvent):  # they are not for the dialog
            if isinstance(event, events.Key):
                await self.press(event)
        else:
            await super().on_event(event)

    async def press(self, event: events.Key) -> None:
        if self.playing is None:
            if self.staging.keys:
                self.key_shown = key_label(event, self.keymap)
                self.redraw()
            await super().press(event)
            return
        starts, last = caption_starts(self._beats), len(self._beats) - 1
        stops = {
            "right l": self._at + 1,
            "pagedown": min(self._at + 1, last),  # one click too many must not end the talk
            "left h pageup": self._at if self._dialog else max(self._at - 1, 0),
            "down j": next((at for at in starts if at > self._at), last),
            "up k": next((at for at in reversed(starts) if at < self._at), 0),
            "home": 0,
            "end": last,
        }
        stop = next((at for keys, at in stops.items() if event.key in keys.split()), None)
        if stop is not None:
            self._paused = True
            self._go_to(stop)
        else:
            self._control(event)
        self.redraw()

    def hints(self, footer: Mapping[str, str]) -> list[Hint]:
        if self.playing is None or not self.staging.badge:
            return super().hints(footer)
        return [
            (f"{self._at + 1}/{len(self._beats)}", "paused" if self._paused else "playing", None),
            ("space", "play" if self._paused else "pause", None),
            ("←→", "step", None),
            ("+ −", f"speed {self._speed:g}×", None),
            ("↑↓", "caption", None),
            ("b", "badge", None),
            ("K", "keys", None),
            ("esc", "take over", None),
            ("q", "quit", None),
        ]

    def _control(self, event: events.Key) -> None:
        key, character = event.key, event.character
        if key in ("q", "ctrl+c", "ctrl+q"):
            self.exit()
        elif key in ("escape", "enter"):
            self._hand_over()
        elif key == "space":
            self._paused = not self._paused
            self._wait()
        elif character in ("+", "=", "-"):
            self._speed = min(max(self._speed * (0.5 if character == "-" else 2), SLOWEST), FASTEST)
            self._wait()
        elif key == "b":
            self.staging = replace(self.staging, badge=not self.staging.badge)
        elif character == "K":
            self.staging = replace(self.staging, keys=not self.staging.keys)

    def _wait(self) -> None:
        if self._dialog:  # the typing goes on, and waits in its turn
            return
        self._stop_timer()
        if self.playing is not None and not self._paused:
            self._after(self._beats[self._at].hold, lambda: self._go_to(self._at + 1))

    def _after(self, seconds: float, then: Callable[[], None]) -> None:
        def fire() -> None:
            if self._timer is timer:  # it may have fired just before a key stopped it
                then()

        timer = self._timer = self.set_timer(max(seconds / self._speed, 0.01), fire)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = None

    def _go_to(self, stop: int) -> None:
        was_typing = self._close_dialog()
        if stop == len(self._beats):
            self._hand_over()
            return
        stages = typing(self._beats[stop]) if stop == self._at + 1 and self.animated else []
        if stages and not was_typing:
            self._dialog = self.request_dialog()
            self.push_screen(self._dialog)
            self._type(stages)
            return
        if stop < self._at:  # undo would not do: it leaves out views, and stops at other data
            self.session = begun(session_like(self.session, self._first_model), self._beats[0])
            self.run_steps(Beat([], 0))
            self._at = 0
        for beat in self._beats[self._at + 1 : stop + 1]:
            self.run_steps(beat)
        self._at = stop
        self.redraw()
        self._wait()

    def _type(self, stages: list[tuple[str, float]]) -> None:
        if not stages:
            self._go_to(self._at + 1)
            return
        (text, seconds), *rest = stages
        if self._dialog and self._dialog.is_mounted:
            self._dialog.type(text)
        self._after(seconds, lambda: self._type(rest))

    def _close_dialog(self) -> bool:
        """Whether one was open."""
        self._stop_timer()
        dialog, self._dialog = self._dialog, None
        if dialog:
            self.pop_screen()
        return dialog is not None

    def _hand_over(self) -> None:
        self._close_dialog()
        self.playing, self.key_shown = None, ""
        self.session.run(Caption())
        self.session.connect()
        self.tell(self.state.notice or "The controls are yours.")
