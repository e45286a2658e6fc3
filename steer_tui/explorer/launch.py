"""Starts the explorer, after a build with a screen of its own if one is due."""

from pathlib import Path

from engine.folders import user_folder
from engine.progress import Stopped
from engine.workbench.bench import Workbench
from steer_tui.explorer.app import Explorer
from steer_tui.explorer.keymap import Keymap
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.session import Session
from steer_tui.explorer.settings import remembered_theme


def make_explorer(bench: Workbench, persona: str | None = None) -> Explorer:
    """The one way that the app is made, for the command line and for tests alike."""
    session = Session(bench, persona)
    session.run(Command("theme", remembered_theme()))
    session.adopt_saved()
    return Explorer(session, personal_keymap())


def personal_keymap() -> Keymap:
    return Keymap.read(user_folder() / "keys.toml")


def open_or_build(data: str, home: Path | None) -> Workbench | None:
    """None if the person cancelled the build."""

    def stop(step: str, done: float | None) -> None:
        raise Stopped  # only work that takes time reports progress, so a build is due

    try:
        return Workbench.load(data, home, stop)
    except Stopped:
        from steer_tui.explorer.building import FirstBuild, built

    return built(FirstBuild(data, home, remembered_theme()).run())
