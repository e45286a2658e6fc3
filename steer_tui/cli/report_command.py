"""`steer-tui report`: runs the experiments and writes them up."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

import engine
from engine import SteerError
from engine.data.text import clean
from engine.folders import home_folder, unwritable
from steer_tui.cli.options import DEFAULT_DATA, Data, Home
from steer_tui.cli.output import console, progress_bar, say


def report(
    data: Data = DEFAULT_DATA,
    only: Annotated[
        list[str] | None, Option(metavar="E3,E4", help="Run only these experiments.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", show_default="report, in the home folder", help="Where to write."),
    ] = None,
    judgements: Annotated[
        Path | None, Option(metavar="FILE", help="People's more-or-less judgements, for E13.")
    ] = None,
    sample: Annotated[
        list[str] | None,
        Option(metavar="N|E3=N", help="How many users to measure: in all experiments, or in one."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same report.")] = 0,
    home: Home = None,
) -> None:
    """Measure the model and its dials; write report.html, report.md and report.json."""
    from steer_tui.report.files import write_report
    from steer_tui.report.terminal import summary

    samples = _samples(_entries(sample))
    folder = _made(out.expanduser() if out else home_folder(home) / "report")
    with progress_bar() as progress:
        result = engine.report(
            data,
            only=_entries(only),
            seed=seed,
            sample=samples.pop("", None),
            samples=samples,
            judgements=judgements,
            home=home,
            progress=progress,
        )
    page, *others = write_report(result, folder)
    console().print(summary(result))
    say(f"Wrote {page}, {' and '.join(path.name for path in others)}")


def _entries(options: Sequence[str] | None) -> list[str]:
    """An option may be repeated, or hold several entries with commas between."""
    entries = (clean(entry).upper() for option in options or () for entry in option.split(","))
    return [entry for entry in entries if entry]


def _samples(entries: Sequence[str]) -> dict[str, int]:
    """By experiment; a bare number stands under ""."""
    sizes = {}
    for entry in entries:
        code, _, size = entry.rpartition("=")
        try:
            sizes[code.strip()] = int(size)
        except ValueError:
            raise SteerError(
                f"“{entry}” is not a sample size.", "Write --sample 500, or --sample E3=500."
            ) from None
    return sizes


def _made(folder: Path) -> Path:
    """Made first, so that a bad --out does not show only after minutes of work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error
    return folder
