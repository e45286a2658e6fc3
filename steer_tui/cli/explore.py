"""`steer-tui` with no command: opens the explorer. Nothing here imports Typer."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import SteerError
from steer_tui.cli.output import mistakes_reported, say

if TYPE_CHECKING:
    from steer_tui.explorer.app import Explorer

DEFAULT_DATA = "films"
CANCELLED = 130


def explore(
    data: str | None = None,
    persona: str | None = None,
    home: str | Path | None = None,
    record: str | Path | None = None,
) -> None:
    from steer_tui.explorer.launch import make_explorer, open_or_build

    with mistakes_reported():
        require_terminal("In a pipe or a script, use `steer-tui recommend` or `steer-tui report`.")
        if record and Path(record).exists():
            raise SteerError(f"{record} is there already.", "Record to another file, or remove it.")
        if (bench := open_or_build(data_for(data, persona), home)) is None:
            say("The build was cancelled. Its finished stages are kept.", stderr=True)
            sys.exit(CANCELLED)
        app = make_explorer(bench, persona)
        if record:
            from steer_tui.recording.recorder import Recorder

            app.recorder = Recorder(app.session, Path(record))
        run(app)


def data_for(data: str | None, persona: str | None) -> str:
    """Without --data, a saved persona opens the data set that it was saved with."""
    if data is not None or not persona:
        return DEFAULT_DATA if data is None else data
    from engine.personas.library import data_of_persona

    return data_of_persona(persona) or DEFAULT_DATA


def require_terminal(remedy: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise SteerError("The explorer needs a terminal.", remedy)


def run(app: "Explorer") -> None:
    app.run()
    if app.recorder:
        app.recorder.finish()
        say(f"Recorded {app.recorder.path}", stderr=True)
    sys.exit(app.return_code)
