"""`steer-tui compare`: what differs between two reports beyond their errors."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from steer_tui.cli.options import Json
from steer_tui.cli.output import console, print_json


def compare(
    a: Annotated[Path, Argument(metavar="REPORT", help="A report.json, or its folder.")],
    b: Annotated[Path, Argument(metavar="REPORT", help="The one to compare it with.")],
    errors: Annotated[
        float, Option(metavar="N", help="How many standard errors a difference must exceed.")
    ] = 1.96,
    everything: Annotated[
        bool, Option("--all", help="Also list what has no error, and all that one report lacks.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List what differs between two reports beyond their errors."""
    from steer_tui.report.differences import differences
    from steer_tui.report.files import load_report

    paths = [path.expanduser() for path in (a, b)]
    first, second = (load_report(p / "report.json" if p.is_dir() else p) for p in paths)
    found = first.compare(second, errors)
    if as_json:
        print_json(asdict(found))
    else:
        console().print(differences(found, everything))
