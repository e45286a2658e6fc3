"""`steer-tui show`: one title's card."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument

from steer_tui.cli.options import DEFAULT_DATA, Data, Home, Json
from steer_tui.cli.output import open_model, print_json, say
from steer_tui.wording import card_rows

MOST_TAGS = 40
STRONG = 0.5


def show(
    title: Annotated[list[str], Argument(metavar="TITLE", help="Loosely typed, or id:ID.")],
    data: Data = DEFAULT_DATA,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Print what is known of a title."""
    model = open_model(data, home)
    found, *others = model.find_all(" ".join(title))
    facts, pool = model.facts(found.id), model.pool if found.modelled else []
    tags = {tag: model.scores(tag)[found.id] for tag in pool[:MOST_TAGS]}
    notes = [f"It also fits: {'; '.join(other.title for other in others)}."] if others else []
    if found.placed_by_tags:
        notes.append("It has too few ratings here, and is placed by its tags.")
    elif not found.modelled:
        notes.append("It has too few ratings here to be recommended, or to shape a taste.")
    if as_json:
        print_json({**asdict(found), "facts": facts, "tags": tags, "notes": notes})
        return
    say(f"{found.title} · {found.author}" if found.author else found.title, "bold")
    rows = card_rows(facts)
    if about := rows.pop("about", ""):
        say(about)
    strong = sorted(
        (tag for tag in tags if (tags[tag] or 0) >= STRONG), key=lambda t: -(tags[t] or 0)
    )
    for label, text in (rows | ({"moods": ", ".join(strong)} if strong else {})).items():
        say(f"  {label:<9} {text}")
    for note in notes:
        say(note, "yellow")
    say(model.data.credit or f"Scores: {model.data.scores_from}.", "dim")
