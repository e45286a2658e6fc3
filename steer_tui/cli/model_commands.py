"""Commands that build a model, or show what is in it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import engine
from engine import SteerError
from steer_tui.cli.options import DEFAULT_DATA, Data, Home, Json
from steer_tui.cli.output import open_model, print_error, print_json, print_table, say
from steer_tui.wording import title_of


def build(
    data: Data = DEFAULT_DATA,
    factors: Annotated[int | None, Option(metavar="K", help="The number of factors.")] = None,
    regularization: Annotated[float | None, Option(metavar="R", help="ALS's penalty.")] = None,
    select: Annotated[
        bool, Option("--select", help="Choose settings on held-out ratings, not from the recipe.")
    ] = False,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same model.")] = 0,
    trainer: Annotated[str, Option(metavar="NAME", help="implicit, or spark.")] = "implicit",
    spark_master: Annotated[
        str | None, Option(metavar="URL", show_default="local", help="Where Spark runs.")
    ] = None,
    home: Home = None,
) -> None:
    """Build a model and its dials. Other commands use it until the next build."""
    options = engine.BuildOptions(factors, regularization, select, seed, trainer, spark_master)
    model = open_model(data, home, options)
    read, personas = model.data, model.built_in_personas
    dropped = "; ".join(f"{what}: {n:,}" for what, n in read.dropped.items() if n)
    sample = f" ({read.users_kept:,} kept as a sample)" if read.users_kept < read.users else ""
    summary: dict[str, str | list[str]] = {
        "Data": f"{read.ratings:,} ratings, {read.users:,} users{sample}, "
        f"{read.items:,} {read.noun}s"
        + f", and {read.placed:,} placed by their tags"
        * (read.placed > 0),
        "Left out": dropped or "nothing",
        **read.reading,
        "Model": model.training["factors"],
        "Taste": model.training["taste"],
        "Tags": f"{len(model.encoded_tags):,} of {read.tags:,} encoded ({read.scores_from})",
        "Dials": ", ".join(model.panel("nobody")),
        "Personas": ", ".join(persona.name for persona in personas),
    }
    say(f"Built {read.name}", "bold")
    for label, said in summary.items():
        for place, line in enumerate([said] if isinstance(said, str) else said):
            say(f"  {'' if place else label:<11} {line}")


def dials(
    data: Data = DEFAULT_DATA,
    every: Annotated[bool, Option("--all", help="List every tag that can be a dial.")] = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List the dials, with how well each is encoded."""
    model = open_model(data, home)

    def describe(source: str | engine.ExampleDial) -> dict[str, Any]:
        dial, (most, least) = model.dial(source), model.dial_ends(source, 3)
        return {
            **asdict(dial),
            "watched": dial.name == model.watched,
            "most": [title.title for title in most],
            "least": [title.title for title in least],
        }

    own, failures = model.library.dials.load_all()
    tags = dict.fromkeys(model.dial_names + (model.steerable_tags if every else []))
    saved, described = model.library.dials.names(), []
    sources: list[str | engine.ExampleDial] = [*(tag for tag in tags if tag not in saved), *own]
    for source in sources:
        try:
            described.append(describe(source))
        except SteerError as error:
            failures.append(error)
    for failure in failures:
        print_error(failure)
    if as_json:
        print_json({"scores_from": model.data.scores_from, "dials": described})
        return
    print_table(
        ["Dial", "AUC", "Most", "Least"],
        (
            [
                dial["name"],
                "ungraded" if dial["auc"] is None else f"{dial['auc']:.2f} ± {dial['se']:.2f}",
                dial["most"][0],
                dial["least"][0],
            ]
            for dial in described
        ),
    )
    say(f"Scores: {model.data.scores_from}. Watched: {model.watched}.", "dim")


def personas(data: Data = DEFAULT_DATA, as_json: Json = False, home: Home = None) -> None:
    """List the built-in and saved personas."""
    model = open_model(data, home)
    saved, failures = model.library.personas.load_all()
    for failure in failures:
        print_error(failure)
    described: list[dict[str, Any]] = [
        {
            "name": persona.name,
            "title": persona.title,
            "about": persona.about,
            "saved": persona in saved,
            "history": [
                {"id": entry.id, "title": title_of(model, entry.id)} for entry in persona.history
            ],
        }
        for persona in model.built_in_personas + saved
    ]
    if as_json:
        print_json({"personas": described})
        return
    print_table(
        ["Name", "Persona", "Titles", "Such as"],
        (
            [
                persona["name"],
                persona["title"],
                str(len(persona["history"])),
                "; ".join(item["title"] for item in persona["history"][:2]),
            ]
            for persona in described
        ),
        right=["Titles"],
    )


def export(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    data: Data = DEFAULT_DATA,
    home: Home = None,
) -> None:
    """Write the items, vectors and directions for use in another system."""
    for path in open_model(data, home).export(out):
        say(str(path))
