"""The command that shows what a word finds, and fetches the sentence model."""

from typing import Annotated

import typer

import engine
from engine import SteerError
from steer_tui.cli.options import Data, Home, Json
from steer_tui.cli.output import print_json, print_table, progress_bar, say

SHOWN = 10


def words(
    phrase: Annotated[list[str] | None, typer.Argument(help="Such as: rainy sunday.")] = None,
    fetch: Annotated[
        bool, typer.Option("--fetch", help="Download the sentence model (24 MB).")
    ] = False,
    data: Data = "films",
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List the titles that score highest on a word or phrase."""
    if not (phrase or fetch):
        raise SteerError("Give a word, or --fetch.", "For example: steer-tui words whodunit")
    if fetch:
        say(f"The sentence model is in {engine.fetch_sentence_model()}", stderr=True)
    with progress_bar() as progress:
        model = engine.load(data, home=home, progress=progress)
        if fetch:
            progress("Reading the descriptions", None)
            model.prepare_words()
    if not phrase:
        return
    scores = {i: score for i, score in model.scores(" ".join(phrase)).items() if score is not None}
    best = [model.find(f"id:{i}") for i in sorted(scores, key=lambda i: -scores[i])[:SHOWN]]
    if as_json:
        print_json({"items": [{"id": t.id, "title": t.title, "score": scores[t.id]} for t in best]})
    else:
        print_table(("Title", "Score"), ((t.title, f"{scores[t.id]:.2f}") for t in best), ["Score"])
