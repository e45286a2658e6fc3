"""The commands that list data sets, set up a user's own, and look after the cache."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import engine
from engine import SteerError
from steer_tui.cli.options import Home, Json
from steer_tui.cli.output import print_json, print_table, progress_bar, say
from steer_tui.wording import megabytes


def datasets(home: Home = None, as_json: Json = False) -> None:
    """List the data sets that --data knows by name."""
    named = engine.datasets(home)
    if as_json:
        print_json({"datasets": list(map(asdict, named))})
        return

    def state(data: engine.NamedDataSet) -> str:
        return "built" if data.built else "not built" if data.downloaded else "not downloaded"

    print_table(
        ("Name", "What it is", "Size", "Terms", "State"),
        ((data.name, data.about, data.size, data.terms, state(data)) for data in named),
    )
    say("\nOpen one with: steer-tui --data NAME", "dim", stderr=True)


def init(
    folder: Annotated[Path, typer.Argument(help="The folder with your ratings, items and tags.")],
    force: Annotated[bool, typer.Option("--force", help="Replace its recipe.")] = False,
    home: Home = None,
) -> None:
    """Write a commented recipe for a folder of your own data, and check that the data reads."""
    say(f"Wrote {engine.write_recipe(folder, overwrite=force)}")
    try:
        with progress_bar() as progress:
            data = engine.library(folder, home=home, progress=progress).data
    except SteerError as error:
        # Often this is the very reason for wanting a recipe, so the command has not failed.
        say(f"The data does not read yet. {error.problem}", "yellow")
        say(error.remedy)
        return
    say(
        f"Read {data.ratings:,} ratings by {data.users:,} users "
        f"of {data.items:,} {data.noun}s, with {data.tags:,} tags."
    )
    for what, count in data.dropped.items():
        say(f"Left out {what}: {count:,}", "dim")
    for label, lines in data.reading.items():
        for line in lines:
            say(f"{label}: {line}", "dim")
    # A folder that is called “films” must not be taken for the named data set.
    say(f"Open it with: steer-tui --data {shlex.quote(data.spec)}")


def cache(
    clear: Annotated[
        bool, typer.Option("--clear", help="Delete the stages that no latest build uses.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="With --clear: delete every stage.")
    ] = False,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Show how large the cache is, or clear it. What you saved is never in it."""
    if everything and not clear:
        raise SteerError("--all goes with --clear.", "Write: steer-tui cache --clear --all")
    freed = engine.clear_cache(home, everything=everything) if clear else 0
    usage = engine.cache_usage(home)
    if as_json:
        print_json({**asdict(usage), "freed": freed})
        return
    if clear:
        say(f"Freed {megabytes(freed)}.")
    say(usage.folder, "bold")
    sizes = [*usage.in_use.items(), ("old stages", usage.old), ("in all", usage.total)]
    print_table(("Used by", "Size"), ((name, megabytes(size)) for name, size in sizes), ["Size"])
    if usage.old:
        say("Delete the old stages with: steer-tui cache --clear", "dim")
