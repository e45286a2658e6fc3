"""Commands that build a model, or show what is in it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from steer_tui.cli.options import DEFAULT_DATA, Data, Home, Json
from steer_tui.cli.output import open_bench, print_error, print_json, print_table, say

if TYPE_CHECKING:
    from engine.model.directions import Dial
    from engine.model.factors import Factors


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
    from engine.cache.build import Wishes

    wishes = Wishes(factors, regularization, select, seed, trainer, spark_master)
    bench = open_bench(data, home, wishes)
    model, dataset, recipe = bench.model, bench.dataset, bench.recipe
    dropped = "; ".join(f"{what}: {n:,}" for what, n in dataset.dropped.items() if n)
    kept = len(dataset.user_ids)
    sample = f" ({kept:,} kept as a sample)" if kept < dataset.n_users else ""
    summary = {
        "Data": f"{dataset.n_ratings:,} ratings, {dataset.n_users:,} users{sample}, "
        f"{dataset.n_items:,} {recipe.nouns}",
        "Left out": dropped or "nothing",
        "Model": _described(model.factors),
        "Tags": f"{len(model.encoded_tags):,} of {len(dataset.tags.names):,} encoded "
        f"({recipe.scores_from})",
        "Dials": ", ".join(model.dial_names),
        "Personas": ", ".join(persona.name for persona in bench.built.personas),
    }
    say(f"Built {recipe.name}", "bold")
    for label, text in summary.items():
        say(f"  {label:<9} {text}")


def _described(factors: "Factors") -> str:
    import numpy as np

    settings = factors.settings
    penalty = f"regularization {settings.regularization:g}"
    penalty += " per rating" if settings.penalty_per_rating else ""
    if settings.trainer != "outside":
        return f"k = {settings.factors}, {penalty}, seed {settings.seed} ({settings.trainer})"
    users = 0 if factors.users is None else np.count_nonzero(~np.isnan(factors.users[:, 0]))
    return (
        f"k = {settings.factors}, trained elsewhere, with factors for {users:,} users; "
        f"fold-in with {penalty}, confidence {settings.confidence:g}"
    )


def dials(
    data: Data = DEFAULT_DATA,
    every: Annotated[bool, Option("--all", help="List every tag that can be a dial.")] = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List the dials, with how well each is encoded."""
    from engine.errors import SteerError
    from engine.personas.library import saved_dials
    from engine.workbench.card import ends

    bench = open_bench(data, home)
    model, titles = bench.model, bench.catalogue.titles
    names = dict.fromkeys(model.dial_names + (model.encoded_tags if every else []))
    found = [model.dial(name) for name in names]
    own, failures = saved_dials(bench.recipe).load_all()
    for examples in own:
        try:
            found.append(model.dial(examples))
        except SteerError as error:
            failures.append(error)
    for failure in failures:
        print_error(failure)

    def describe(dial: "Dial") -> dict[str, Any]:
        most, least = ends(dial, 3)
        return {
            "name": dial.name,
            "auc": dial.auc,
            "se": dial.se,
            "sigma": dial.sigma,
            "watched": dial.name == model.watched,
            "from_examples": dial.from_examples,
            "most": [titles[row] for row in most],
            "least": [titles[row] for row in least],
        }

    described = [describe(dial) for dial in found]
    if as_json:
        print_json({"scores_from": bench.recipe.scores_from, "dials": described})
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
    say(f"Scores: {bench.recipe.scores_from}. Watched: {model.watched}.", "dim")


def personas(data: Data = DEFAULT_DATA, as_json: Json = False, home: Home = None) -> None:
    """List the built-in and saved personas."""
    from engine.personas.library import saved_personas

    bench = open_bench(data, home)
    saved, failures = saved_personas(bench.recipe).load_all()
    for failure in failures:
        print_error(failure)
    described: list[dict[str, Any]] = [
        {
            "name": persona.name,
            "title": persona.title,
            "about": persona.about,
            "saved": persona in saved,
            "history": [
                {"id": entry.id, "title": bench.title_of(entry.id)} for entry in persona.history
            ],
        }
        for persona in bench.built.personas + saved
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
    from engine.workbench.export import export_model

    for path in export_model(open_bench(data, home).model, out):
        say(str(path))
