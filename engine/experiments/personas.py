"""The two personas whose lists the report shows, and how their top-10s are read."""

from collections.abc import Sequence

import numpy as np

from engine.experiments.lab import Lab
from engine.experiments.measures import mean_score
from engine.experiments.parts import Entry
from engine.personas.persona import Persona
from engine.workbench.query import Query

SHOWN = 10


def two_personas(lab: Lab) -> list[Persona]:
    """The recipe's first two, or the real users who stand in; none if there are not two."""
    personas = lab.bench.built.personas
    return personas[:2] if len(personas) >= 2 else []


def top_ten(lab: Lab, persona: Persona, steering: str, dial: str, notch: float) -> list[int]:
    return lab.bench.listing(Query(persona, steering=steering, top=SHOWN).turned(dial, notch)).rows


def watched_score(lab: Lab, rows: Sequence[int]) -> float:
    """The list's mean known score on the watched tag; NaN where none is known."""
    return float(mean_score(np.array(rows, np.intp), lab.model.dial(lab.model.watched).known))


def shared(first: Sequence[int], second: Sequence[int]) -> int:
    return len(set(first) & set(second))


def entries(lab: Lab, rows: Sequence[int], rest: Sequence[int]) -> list[Entry]:
    watched, catalogue = lab.model.dial(lab.model.watched), lab.bench.catalogue
    return [
        Entry(
            catalogue.ids[row],
            catalogue.titles[row],
            float(watched.scores[row]),
            estimated=bool(np.isnan(watched.known[row])),
            new=row not in rest,
        )
        for row in rows
    ]


def lists_caption(lab: Lab) -> str:
    return (
        f"Each {lab.bench.recipe.noun} with its {lab.model.watched} score (~ marks an estimate). "
        "Those in bold are not in the list at rest."
    )
