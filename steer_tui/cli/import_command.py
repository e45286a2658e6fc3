"""`steer-tui import`: a personal export becomes a saved persona."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.errors import SteerError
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
    from engine.cache.build import open_dataset
    from engine.data.locate import locate
    from engine.folders import home_folder
    from engine.personas import imports
    from engine.personas.library import checked_persona_name, saved_personas

    home = home_folder(home)
    with progress_bar() as progress:
        recipe = locate(data, home, progress)
        name, shelf = checked_persona_name(name, recipe), saved_personas(recipe)
        if name in shelf.names() and not overwrite:
            raise SteerError(
                f"There is a persona “{name}” already.",
                "Choose another --name, or add --overwrite to replace it.",
            )
        dataset = open_dataset(recipe, home, progress)
    imported = imports.import_history(file, dataset.catalogue, dataset.n_items, recipe)

    if imported.has_taste:
        shelf.save(imported.persona(name), overwrite=overwrite)
        ending = f"Saved as “{name}”. Open it with: steer-tui --persona {shlex.quote(name)}"
    else:
        ending = f"Nothing was saved, since no {recipe.noun} here gives a taste to start from."
    if as_json:
        print_json({"persona": name, "saved": imported.has_taste, **imported.as_json()})
    for line in [*imported.summary(), ending]:
        say(line, stderr=as_json)
