"""Accuracy against response over the whole range, since one point can flatter any controller."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.arrays import Floats
from engine.experiments import matching
from engine.experiments.blocks import Chart, Finding, Part, change, number, points, table
from engine.experiments.contest import Run
from engine.experiments.estimate import Estimate, per_user
from engine.experiments.phrases import listed, signed

STEPS = 20  # of the trapezoid rule
SHOWN_AT = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
RECALL = "recall@20"


def measured(run: Run) -> dict[str, Floats]:
    return {
        RECALL: run.recall,
        "NDCG@10": run.ndcg,
        "intent recall": run.intent_recall,
        "own list kept": run.kept,
    }


def along(run: Run, values: Floats, responses: Floats) -> Floats:
    """Responses × users: `values` where the mean response first reaches each."""
    settings = (run.reaching(run.response, float(response)) for response in responses)
    return np.stack([per_user(run.between(values, setting)) for setting in settings])


def parts(key: str, title: str, runs: dict[str, Run], *, briefly: bool = False) -> Iterator[Part]:
    """`briefly` leaves out the frontier's own points."""
    reach, settings = matching.matched(runs, {n: run.response for n, run in runs.items()}, np.inf)
    if not settings:
        return
    grid = np.linspace(0, reach, STEPS + 1)
    curves = {
        name: {measure: along(run, values, grid) for measure, values in measured(run).items()}
        for name, run in runs.items()
    }
    means = {
        f"mean {measure}": {
            n: np.asarray(np.trapezoid(c[measure], grid, axis=0) / reach) for n, c in curves.items()
        }
        for measure in curves[matching.DEFAULT]
    }
    recalls = means[f"mean {RECALL}"]
    graded = Estimate.of(recalls[matching.DEFAULT]).known
    first, *others = [measure for measure in means if graded or "kept" in measure]
    occasion = f"{title}, from rest to {reach:+.2f}"
    yield from matching.winners(occasion, {first: means[first]})
    if not briefly:
        yield from matching.winners(occasion, {measure: means[measure] for measure in others})
        yield from _stretches(grid, {name: each[RECALL] for name, each in curves.items()})
    yield table(
        f"{key}/frontier",
        f"{title}: the frontier, up to a response of {reach:+.3f}",
        "That is the largest response that all of them reach. The area lies under recall@20 "
        "against response. Each mean is such an area ÷ the response, so on its measure's scale.",
        ["controller", change("largest response"), number("area", 4), *map(number, means)],
        [
            [
                name,
                run.most(run.response),
                Estimate.of(recalls[name] * reach),
                *(Estimate.of(each[name]) for each in means.values()),
            ]
            for name, run in runs.items()
        ],
    )
    yield matching.paired_table(f"{key}/frontier/paired", "The frontier: paired differences", means)
    if not briefly:
        yield from _points(key, title, runs)


def _stretches(grid: Floats, recalls: dict[str, Floats]) -> Iterator[Finding]:
    """Where along the frontier the default is clearly beaten."""
    ahead = [
        matching.ahead_of_default({name: each[step] for name, each in recalls.items()})
        for step in range(len(grid))
    ]
    said = []
    for name in recalls:
        edges = np.flatnonzero(np.diff([0, *(name in names for names in ahead), 0]))
        spans = [f"{grid[a]:+.2f} to {grid[b - 1]:+.2f}" for a, b in list(pairwise(edges))[::2]]
        said += [f"{name} from {listed(spans)}"] if spans else []
    if said:
        yield Finding(f"Responses at which another keeps more recall: {'; '.join(said)}.", False)


def _points(key: str, title: str, runs: dict[str, Run]) -> Iterator[Part]:
    rows: dict[str, dict[float, dict[str, Estimate]]] = {}
    for name, run in runs.items():
        reached = np.array([at for at in SHOWN_AT if at <= run.most(run.response)])
        curves = {measure: along(run, values, reached) for measure, values in measured(run).items()}
        rows[name] = {
            float(at): {measure: Estimate.of(curve[n]) for measure, curve in curves.items()}
            for n, at in enumerate(reached)
        }
    names = list(rows[matching.DEFAULT][0])
    for measure in names:
        series = {n: points(own, (at[measure] for at in own.values())) for n, own in rows.items()}
        yield Chart(
            f"{key}/frontier/{measure}", f"The frontier: {measure}", "response", measure, series
        )
    yield table(
        f"{key}/frontier/points",
        f"{title}: along the frontier",
        "Every controller at the same responses, as far as it gets.",
        ["response", "controller", *map(number, names)],
        [
            [signed(at, ".2f"), name, *own[at].values()]
            for at in SHOWN_AT
            for name, own in rows.items()
            if at in own
        ],
        detail=True,
    )
