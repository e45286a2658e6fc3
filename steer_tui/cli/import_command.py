"""`steer-tui import`: a personal export becomes a saved persona."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import engine
from engine import SteerError
from steer_tui.cli.options import DEFAULT_DATA, Data, Home, Json
from steer_tui.cli.output import print_json, progress_bar, say


def import_history(
    file: Annotated[
        Path, Argument(help="An export: a CSV, Letterboxd's zip or folder, or a list.")
    ],
    name: Annotated[str, Option("--name", metavar="NAME", help="What to call the persona.")],
    data: Data = DEFAULT_DATA,
    home: Home = None,
    as_json: Json = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a saved persona of that name.")
    ] = False,
) -> None:
    """Make a persona of your Goodreads, StoryGraph, Letterboxd, IMDb or MovieLens history."""
    with progress_bar() as progress:
        library = engine.library(data, home=home, progress=progress)
    name = library.personas.checked_name(name)
    if name in library.personas.names() and not overwrite:
        raise SteerError(
            f"There is a persona “{name}” already.",
            "Choose another --name, or add --overwrite to replace it.",
        )
    imported = library.import_history(file)

    if imported.has_taste:
        library.personas.save(imported.persona(name), overwrite=overwrite)
        ending = f"Saved as “{name}”. Open it with: steer-tui --persona {shlex.quote(name)}"
    else:
        ending = (
            f"Nothing was saved, since no {library.data.noun} here gives a taste to start from."
        )
    if as_json:
        print_json({"persona": name, "saved": imported.has_taste, **imported.as_json()})
    for line in [*imported.summary(), ending]:
        say(line, stderr=as_json)
