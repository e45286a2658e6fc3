"""A script in, a file out. The same script and model give the same bytes."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from engine import SteerError
from engine.folders import replacing
from steer_tui.recording import timeline
from steer_tui.recording.cast import asciicast
from steer_tui.recording.frames import Frame, take_frames
from steer_tui.recording.svg import still
from steer_tui.script.file import Script
from steer_tui.session.view_commands import SetTheme

MOST_FRAMES = 2_000


def render(
    script: Script, open_data: timeline.Opener, out: Path, size: tuple[int, int], theme: str | None
) -> None:
    encode = _encoder(out)
    timeline.validate(script, open_data)
    beats = timeline.beats(script)
    if len(beats) > MOST_FRAMES:
        raise SteerError(
            f"{script.path.name} has {len(beats):,} frames.", f"The limit is {MOST_FRAMES:,}."
        )
    session = timeline.fresh_session(script, open_data)
    if theme:
        session.run(SetTheme(theme))
        beats = [
            replace(beat, steps=[s for s in beat.steps if not isinstance(s.command, SetTheme)])
            for beat in beats
        ]
    encoded = encode(take_frames(session, beats, size))
    with replacing(out) as draft:
        draft.write_bytes(encoded)


def _encoder(out: Path) -> Callable[[list[Frame]], bytes]:
    match out.suffix.lower():
        case ".cast":
            return asciicast
        case ".svg":
            return lambda frames: still(frames[-1])
        case ".gif":
            if not (find_spec("PIL") and find_spec("matplotlib")):
                raise SteerError(
                    "A GIF needs the gif extra.",
                    "In a checkout of steer-tui, run: pip install '.[gif]'",
                )
            from steer_tui.recording.gif import animation

            return animation
    raise SteerError(f"Cannot tell the format of “{out.name}”.", "End it in .cast, .gif or .svg.")
