"""E12: the controllers at matched response, with every score known and with most of them hidden."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Ints
from engine.experiments import contest_hidden, contest_open, contest_personas
from engine.experiments.context import HoldoutModel, Experiment, ExperimentContext
from engine.experiments.blocks import Part, Sentence
from engine.model.holdout import split
from engine.model.selection import FIRST_SPLIT_SEED

HIDDEN_SHARES = (0.5, 0.9)


def run(context: ExperimentContext) -> Iterator[Part]:
    holdout = context.holdout()
    fresh = _never_tuned_on(context, holdout)
    enough = len(fresh) >= context.size
    among = fresh if enough else holdout.candidates
    yield from holdout.caveats("Recall")
    yield Sentence(
        "Calibrated steering fits nothing ahead of time; its few constants were set on another "
        f"split{', which graded none of the users here' if enough else ''}. “Directions alone” is "
        "calibrated steering on the probes' estimates, with no known score. Re-rank and filter "
        "work on the model's own prediction."
    )
    yield from contest_open.parts(context, holdout, context.users(among))
    # Calibrating is the report's dearest step, and these effects are large enough for fewer users.
    half = context.users(among, most=max(context.size // 2, 2))
    for share in HIDDEN_SHARES:
        yield from contest_hidden.parts(context, holdout, half, share)
    yield from contest_personas.parts(context)


def _never_tuned_on(context: ExperimentContext, holdout: HoldoutModel) -> Ints:
    tuning = split(context.model.dataset.histories, FIRST_SPLIT_SEED)
    return np.setdiff1d(holdout.candidates, tuning.graded_people())


EXPERIMENT = Experiment(
    "E12", "A fair contest", "Which controller buys the same response at the least cost?", run, 200
)
