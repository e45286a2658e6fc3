"""`steer-tui` with no command: opens the explorer."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from engine import SteerError
from steer_tui.cli.options import data_for
from steer_tui.cli.output import say

if TYPE_CHECKING:
    from steer_tui.explorer.app import Explorer

CRASHED, CANCELLED = 1, 130


def explore(data: str | None, persona: str | None, home: Path | None, record: Path | None) -> None:
    from steer_tui.explorer.launch import make_explorer, open_or_build

    require_terminal("In a pipe or a script, use `steer-tui recommend` or `steer-tui report`.")
    if record and record.exists():
        raise SteerError(f"{record} is there already.", "Record to another file, or remove it.")
    if (model := open_or_build(data_for(data, persona), home)) is None:
        say("The build was cancelled. Its finished stages are kept.", stderr=True)
        sys.exit(CANCELLED)
    run(make_explorer(model, persona, record))


def require_terminal(remedy: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise SteerError("The explorer needs a terminal.", remedy)


def run(app: "Explorer") -> None:
    app.run()
    if app.return_code != 0:  # a signal or a crash: no one was asked about their edits
        for line in app.rescue():
            say(line, stderr=True)
    if app.recorder:
        app.recorder.finish()
        say(f"Recorded {app.recorder.path}", stderr=True)
    sys.exit(CRASHED if app.return_code is None else app.return_code)  # Textual's panic sets none
