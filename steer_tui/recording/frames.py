"""Drives the real app with no terminal, and takes whole frames, timed by the script alone."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from typing import Any

from rich.segment import Segment
from textual.app import App
from textual.pilot import Pilot

from engine.progress import Progress, silent
from steer_tui.explorer.motion import FRAME_SECONDS, GLIDE_FRAMES
from steer_tui.recording.scripted import Scripted, Staging, typing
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


def take_frames(
    session: Session,
    beats: list[Beat],
    size: tuple[int, int],
    staging: Staging,
    progress: Progress = silent,
) -> list[Frame]:
    """Without motion, there is one frame for each beat."""
    with _in_colour():
        app = Scripted(session, beats[0], staging=staging)
    app.animation_level = "none"  # Textual's own would run by the real clock
    return asyncio.run(_drive(app, beats, size, progress))


async def _drive(
    app: Scripted, beats: list[Beat], size: tuple[int, int], progress: Progress
) -> list[Frame]:
    stderr = sys.stderr  # which a running app takes for itself
    async with app.run_test(size=size) as pilot:
        frames = [Frame(await _settled(app, pilot), beats[0].hold)]
        with redirect_stderr(stderr):
            for number, beat in enumerate(beats[1:], 1):
                progress("Playing the script", number / len(beats))
                frames += [frame async for frame in _frames_of(beat, app, pilot)]
    return frames


async def _frames_of(beat: Beat, app: Scripted, pilot: Pilot[None]) -> AsyncIterator[Frame]:
    """A glide takes its time out of the beat's pause, and at most half of it."""
    if app.staging.motion and (stages := typing(beat)):
        await app.push_screen(dialog := app.request_dialog())
        for text, seconds in stages:
            dialog.type(text)
            yield Frame(await _settled(app, pilot), seconds)
        await app.pop_screen()
    starts = app.motion.starts
    app.perform(beat)
    at_rest = await _settled(app, pilot)
    gliding = app.staging.motion and app.motion.starts > starts
    count = min(int(beat.hold / 2 / FRAME_SECONDS), GLIDE_FRAMES) if gliding else 0
    for frame in range(count):
        app.show_glide(frame * GLIDE_FRAMES / count)
        yield Frame(screen_lines(app), FRAME_SECONDS)
    app.show_glide(GLIDE_FRAMES)
    yield Frame(at_rest, beat.hold - count * FRAME_SECONDS)


async def _settled(app: Scripted, pilot: Pilot[None]) -> Lines:
    """A new layout can ask for another, and an answer may be on its way: wait until it is still."""
    before, now = None, screen_lines(app)
    while now != before or _working(app):
        await app.answers.idle()
        await pilot.pause()
        before, now = now, screen_lines(app)
    return now


def _working(app: Scripted) -> bool:
    nodes = app.screen.walk_children(with_self=True)
    return app.answers.busy or any(node.message_queue_size for node in nodes)


@contextmanager
def _in_colour() -> Iterator[None]:
    """An app reads NO_COLOR as it is made, and a file must not depend on who rendered it."""
    no_color = os.environ.pop("NO_COLOR", None)
    try:
        yield
    finally:
        if no_color is not None:
            os.environ["NO_COLOR"] = no_color
