"""Starts the explorer, after a build with a screen of its own if one is due."""

import gc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from engine.folders import user_folder
from engine.progress import Stopped

if TYPE_CHECKING:
    from engine.workbench.bench import Workbench
    from steer_tui.explorer.app import Explorer
    from steer_tui.explorer.keymap import Keymap


def make_explorer(bench: "Workbench", persona: str | None = None) -> "Explorer":
    """The one way that the app is made, for the command line and for tests alike."""
    from steer_tui.explorer.app import Explorer
    from steer_tui.explorer.session.command import Command
    from steer_tui.explorer.session.session import Session
    from steer_tui.explorer.settings import remembered_theme

    session = Session(bench, persona)
    session.run(Command("theme", remembered_theme()))
    session.adopt_saved()
    return Explorer(session, personal_keymap())


def personal_keymap() -> "Keymap":
    from steer_tui.explorer.keymap import Keymap

    return Keymap.read(user_folder() / "keys.toml")


def open_or_build(data: str, home: str | Path | None) -> "Workbench | None":
    """None if the person cancelled the build."""
    gc.disable()  # a start makes many objects and no garbage
    from engine.workbench.bench import Workbench

    def stop(step: str, done: float | None) -> None:
        raise Stopped  # only work that takes time reports progress, so a build is due

    # The cache is read and checked while Textual is imported.
    with ThreadPoolExecutor(1) as reader:
        opening = reader.submit(Workbench.load, data, home, stop)
        from steer_tui.explorer import app, settings  # noqa: F401
    gc.freeze()
    gc.enable()
    try:
        return opening.result()
    except Stopped:
        from steer_tui.explorer.building import FirstBuild, built

    return built(FirstBuild(data, home, settings.remembered_theme()).run())
