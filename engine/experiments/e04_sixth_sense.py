"""E4: two unlike personas ask for the same thing. Each should get it within their own taste."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import NO_ITEM, top_rows, unit
from engine.experiments.estimate import Estimate
from engine.experiments.lab import Experiment, Lab, Skip
from engine.experiments.measures import LEVEL
from engine.experiments.parts import Finding, Lists, Part, Sentence, number, table
from engine.experiments.personas import (
    SHOWN,
    entries,
    lists_caption,
    shared,
    top_ten,
    two_personas,
    watched_score,
)
from engine.experiments.phrases import counted, step_name
from engine.model.model import Model
from engine.personas.builtin import USER_PREFIX
from engine.personas.persona import Persona
from engine.workbench.query import Query

STEPS = (0, 1, 4)
REST, FURTHEST = step_name(STEPS[0]), step_name(STEPS[-1])
MOST_SHARED = 2

Shelf = dict[str, list[int]]  # one persona's top-10s, by setting


def run(lab: Lab) -> Iterator[Part]:
    model, personas = lab.model, two_personas(lab)
    if not personas:
        raise Skip("It takes two personas, and only one of the recipe's has titles in this data.")
    if personas[0].name.startswith(USER_PREFIX):
        yield Sentence("No persona of the recipe is in this data, so two unlike users stand in.")
    yield _positions(lab, personas)

    genre = model.recipe.filter_genre
    in_genre = [genre in genres for genres in lab.bench.catalogue.genres[: model.dataset.n_items]]
    if not any(in_genre):
        yield Sentence(f"The genre filter is left out: no {model.recipe.noun} is in “{genre}”.")
    dials = {"watched": model.watched}
    if nearest := _nearest_dial(model):
        dials = {"nearest": nearest, **dials}
    else:
        yield Sentence(f"The nearest dial is left out: {model.watched} is the only one.")

    findings = []
    for role, dial in dials.items():
        shelves = [_shelf(lab, persona, dial, in_genre) for persona in personas]
        findings.append(_finding(lab, personas, dial, shelves))
        yield from _shown(lab, role, dial, personas, shelves)
    yield from reversed(findings)  # the watched tag's own direction is the headline


def _nearest_dial(model: Model) -> str | None:
    watched = model.dial(model.watched).direction
    others = [name for name in model.dial_names if name != model.watched]
    return max(others, key=lambda name: float(model.dial(name).direction @ watched), default=None)


def _positions(lab: Lab, personas: list[Persona]) -> Part:
    controllers = [lab.bench.controller(Query(p, steering="classic")) for p in personas]
    first, second = (controller.audience.centroid[0] for controller in controllers)
    return table(
        "positions",
        "Where the two stand",
        "Each position is the mean of the persona's titles. Before steering it is scaled to r, "
        "the median length among the training users.",
        ["measure", number("value")],
        [
            ["cosine between the two", unit(first) @ unit(second)],
            ["r", lab.model.radius],
            [f"raw length, {personas[0].title}", np.linalg.norm(first)],
            [f"raw length, {personas[1].title}", np.linalg.norm(second)],
        ],
    )


def _shelf(lab: Lab, persona: Persona, dial: str, in_genre: list[bool]) -> Shelf:
    shelf = {step_name(step): top_ten(lab, persona, "classic", dial, step) for step in STEPS}
    if any(in_genre):
        scores = lab.bench.listing(Query(persona, steering="classic")).all_scores
        best = top_rows(np.where(in_genre, scores, -np.inf)[None], SHOWN)[0]
        shelf[f"{lab.model.recipe.filter_genre} filter"] = best[best != NO_ITEM].tolist()
    return shelf


def _finding(lab: Lab, personas: list[Persona], dial: str, shelves: list[Shelf]) -> Finding:
    before, after = (
        [Estimate(watched_score(lab, shelf[setting])) for shelf in shelves]
        for setting in (REST, FURTHEST)
    )
    moves = [
        f"{persona.title} {start:.2f} → {end:.2f}"
        for persona, start, end in zip(personas, before, after, strict=True)
    ]
    overlap = shared(shelves[0][FURTHEST], shelves[1][FURTHEST])
    both_rose = all(end.mean > start.mean + LEVEL for start, end in zip(before, after, strict=True))
    return Finding(
        f"With {dial} at {FURTHEST}, the mean {lab.model.watched} score goes: {', '.join(moves)}. "
        f"They share {counted(overlap, 'title')}.",
        both_rose and overlap <= MOST_SHARED,
    )


def _shown(
    lab: Lab, role: str, dial: str, personas: list[Persona], shelves: list[Shelf]
) -> Iterator[Part]:
    watched = lab.model.watched
    which = f"the {dial} direction itself" if dial == watched else f"{dial}, the nearest dial"
    yield table(
        role,
        f"With {which}",
        f"The mean {watched} score of each top-10, and how many titles the two have in common.",
        ["list", *(number(persona.title) for persona in personas), number("overlap", 0)],
        [
            [setting, watched_score(lab, first), watched_score(lab, second), shared(first, second)]
            for (setting, first), second in zip(
                shelves[0].items(), shelves[1].values(), strict=True
            )
        ],
    )
    for persona, shelf in zip(personas, shelves, strict=True):
        yield Lists(
            f"{role}/{persona.name}",
            f"{persona.title}, turning {dial}",
            lists_caption(lab),
            {setting: entries(lab, rows, shelf[REST]) for setting, rows in shelf.items()},
        )


EXPERIMENT = Experiment(
    "E4",
    "The Sixth Sense test",
    "When two unlike people turn the same dial, does each stay within their own taste?",
    run,
)
