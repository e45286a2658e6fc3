"""Drives the real app with no terminal, and takes whole frames, timed by the script alone."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rich.segment import Segment
from textual.app import App
from textual.pilot import Pilot

from steer_tui.recording.player import Scripted
from steer_tui.recording.timeline import Beat
from steer_tui.session.session import Session

Lines = list[list[Segment]]


@dataclass(frozen=True)
class Frame:
    lines: Lines
    seconds: float

    @property
    def size(self) -> tuple[int, int]:
        return Segment.get_shape(self.lines)


def screen_lines(app: App[Any]) -> Lines:
    """The whole screen. This is our one use of the compositor, which is Textual's private API."""
    return [list(strip.simplify()) for strip in app.screen._compositor.render_strips()]


def take_frames(session: Session, beats: list[Beat], size: tuple[int, int]) -> list[Frame]:
    with _in_colour():
        app = Scripted(session, beats[0])
    return asyncio.run(_drive(app, beats, size))


async def _drive(app: Scripted, beats: list[Beat], size: tuple[int, int]) -> list[Frame]:
    frames = []
    async with app.run_test(size=size) as pilot:
        for number, beat in enumerate(beats):
            if number:
                app.perform(beat)
            frames.append(Frame(await _settled(app, pilot), beat.hold))
    return frames


async def _settled(app: Scripted, pilot: Pilot[None]) -> Lines:
    """A new layout can ask for another, and an answer may be on its way: wait until it is still."""
    before, now = None, screen_lines(pilot.app)
    while now != before or app.answers.busy:
        await app.answers.idle()
        await pilot.pause()
        before, now = now, screen_lines(pilot.app)
    return now


@contextmanager
def _in_colour() -> Iterator[None]:
    """An app reads NO_COLOR as it is made, and a file must not depend on who rendered it."""
    no_color = os.environ.pop("NO_COLOR", None)
    try:
        yield
    finally:
        if no_color is not None:
            os.environ["NO_COLOR"] = no_color
