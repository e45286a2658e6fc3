"""E12: the controllers at matched response, with every score known and with most of them hidden."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Ints
from engine.experiments import (
    contest_at_rest,
    contest_cross_talk,
    contest_fit,
    contest_hidden,
    contest_open,
    contest_personas,
    contest_two_dials,
)
from engine.experiments.blocks import Part, Sentence
from engine.experiments.contest import contest, contestants
from engine.experiments.context import Experiment, ExperimentContext, HoldoutModel
from engine.model.holdout import split
from engine.model.selection import FIRST_SPLIT_SEED

HIDDEN_SHARES = (0.5, 0.9)
AT_REST = 10  # times the sample: with no dial to solve, users are cheap


def run(context: ExperimentContext) -> Iterator[Part]:
    holdout = context.whole_holdout()
    fresh = _never_tuned_on(context, holdout)
    among = fresh if len(fresh) >= context.size else holdout.candidates
    yield from holdout.caveats("Recall")
    predictor = "EASE over ratings and tags" if holdout.model.ease else "the factors' prediction"
    refitted = "" if holdout.lacking else ", fitted without the held-out ratings"
    yield Sentence(
        f"All but classic start from the default taste{refitted}: {predictor}, with familiarity. "
        "“Directions alone” is calibrated steering whose dials go by the probes' estimates, and "
        "see no known score; its taste at rest is the same."
    )
    model, users = holdout.model, context.users(among)
    rivals, wanted = contestants(context, model), holdout.wanted(users)
    title, notches = contest_open.TITLE, contest_open.NOTCHES
    runs = contest(context, rivals, model, model, users, wanted, notches, title)
    yield from contest_open.parts(context, runs, len(users))
    many = context.users(holdout.candidates, most=AT_REST * context.size)
    yield from contest_at_rest.parts(context, holdout, many)
    # Calibrating is the report's dearest step, and these effects are large enough for fewer users.
    half, quarter = (context.users(among, most=max(context.size // n, 2)) for n in (2, 4))
    free = {name: run.of(users.searchsorted(quarter)) for name, run in runs.items()}
    yield from contest_cross_talk.parts(context, holdout, quarter, free, rivals)
    yield from contest_two_dials.parts(context, holdout, quarter)
    yield from contest_fit.parts(context, holdout, half, rivals)
    for share in HIDDEN_SHARES:
        yield from contest_hidden.parts(context, holdout, half, share)
    yield from contest_personas.parts(context)


def _never_tuned_on(context: ExperimentContext, holdout: HoldoutModel) -> Ints:
    """Leaves out the users on whose held-out ratings a build chooses EASE's settings."""
    if context.fixed:  # that build saw the training part alone
        return holdout.candidates
    model = context.model
    tuning = split(model.dataset.histories, FIRST_SPLIT_SEED + model.factors.settings.seed)
    return np.setdiff1d(holdout.candidates, tuning.graded_people())


EXPERIMENT = Experiment(
    "E12", "A fair contest", "Which controller buys the same response at the least cost?", run, 200
)
