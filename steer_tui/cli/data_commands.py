"""The commands that list data sets and set up a user's own."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import SteerError
from engine.folders import home_folder
from steer_tui.cli.options import Home, Json
from steer_tui.cli.output import print_json, print_table, progress_bar, say


def datasets(home: Home = None, as_json: Json = False) -> None:
    """List the data sets that --data knows by name."""
    from engine.cache.build import is_built
    from engine.data.locate import locate
    from engine.data.named import NAMED, is_downloaded

    folder = home_folder(home)
    downloaded = {name for name in NAMED if is_downloaded(name, folder)}
    built = {name for name in downloaded if is_built(locate(name, folder), folder)}
    if as_json:
        described = [
            {key: getattr(data, key) for key in ("name", "about", "size", "terms")}
            | {"downloaded": name in downloaded, "built": name in built}
            for name, data in NAMED.items()
        ]
        print_json({"datasets": described})
        return
    states = dict.fromkeys(downloaded, "not built") | dict.fromkeys(built, "built")
    print_table(
        ("Name", "What it is", "Size", "Terms", "State"),
        (
            (name, data.about, data.size, data.terms, states.get(name, "not downloaded"))
            for name, data in NAMED.items()
        ),
    )
    say("\nOpen one with: steer-tui --data NAME", "dim", stderr=True)


def init(
    folder: Annotated[Path, typer.Argument(help="The folder with your ratings, items and tags.")],
    force: Annotated[bool, typer.Option("--force", help="Replace its recipe.")] = False,
    home: Home = None,
) -> None:
    """Write a commented recipe for a folder of your own data, and check that the data reads."""
    from engine.data.locate import locate
    from engine.data.read import read_dataset
    from engine.data.starter import write_starter

    folder = folder.expanduser()
    say(f"Wrote {write_starter(folder, overwrite=force)}")
    try:
        recipe = locate(folder, home_folder(home))
        with progress_bar() as progress:
            dataset = read_dataset(recipe, progress)
    except SteerError as error:
        # Often this is the very reason for wanting a recipe, so the command has not failed.
        say(f"The data does not read yet. {error.problem}", "yellow")
        say(error.remedy)
        return
    say(
        f"Read {len(dataset.histories.items):,} ratings by {len(dataset.user_ids):,} users "
        f"of {dataset.n_items:,} {recipe.nouns}, with {len(dataset.tags.names):,} tags."
    )
    for what, count in dataset.dropped.items():
        say(f"Left out {what}: {count:,}", "dim")
    # A folder that is called “films” must not be taken for the named data set.
    say(f"Open it with: steer-tui --data {shlex.quote(recipe.spec)}")
