"""Frames as an asciicast v2: a JSON header, then one [time, "o", text] event a line."""

import json

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from steer_tui.recording.frames import Frame

HIDE_CURSOR, SHOW_CURSOR, CLEAR = "\x1b[?25l", "\x1b[?25h", "\x1b[2J"


def asciicast(frames: list[Frame]) -> bytes:
    width, height = frames[0].size
    header = {"version": 2, "width": width, "height": height, "env": {"TERM": "xterm-256color"}}
    events: list[tuple[float, str, str]] = [(0.0, "o", HIDE_CURSOR + CLEAR)]
    clock, shown = 0.0, [""] * height
    for frame in frames:
        rows = ["".join(map(_ansi, line)) for line in frame.lines]
        changed = (f"\x1b[{y + 1};1H{row}" for y, row in enumerate(rows) if row != shown[y])
        events.append((round(clock, 3), "o", "".join(changed)))
        clock, shown = clock + frame.seconds, rows
    events.append((round(clock, 3), "o", SHOW_CURSOR))  # also holds the last frame
    return "".join(
        json.dumps(line, ensure_ascii=False) + "\n" for line in (header, *events)
    ).encode()


def _ansi(segment: Segment) -> str:
    style = segment.style or Style()
    # A style remembers the codes that it first rendered as, whatever the colour system was.
    fresh = Style(color=style.color, bgcolor=style.bgcolor, bold=style.bold, dim=style.dim)
    return fresh.render(segment.text, color_system=ColorSystem.TRUECOLOR)
