"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from steer_tui.cli.explore import DEFAULT_DATA

__all__ = ["DEFAULT_DATA", "Data", "Home", "Json", "OptionalData"]

_DATA = typer.Option(
    "--data",
    metavar="DATA",
    show_default=DEFAULT_DATA,
    help="A data set's name, a folder, a zip or a recipe.",
)
Data = Annotated[str, _DATA]
OptionalData = Annotated[str | None, _DATA]
Home = Annotated[
    Path | None,
    typer.Option("--home", metavar="DIR", help="Where built things go (or set STEER_TUI_HOME)."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
