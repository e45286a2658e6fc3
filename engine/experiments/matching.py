"""Holds the contestants to one response, and says who comes out ahead."""

from collections.abc import Iterator, Mapping

from engine.arrays import Floats
from engine.experiments.blocks import Column, Finding, Table, change, number, table
from engine.experiments.contest import Run, Setting, cross_talk, leaders
from engine.experiments.estimate import Estimate
from engine.experiments.phrases import listed

RESPONSE = 0.11
LEAST_EFFECT = 0.005  # under this, there is nothing to match
DEFAULT = "calibrated"

Settings = dict[str, Setting]
Results = Mapping[str, dict[str, Floats]]  # by measure, then by contestant


def matched(
    runs: dict[str, Run], effects: dict[str, Floats], wanted: float
) -> tuple[float, Settings]:
    """`wanted`, or as much as all can reach, and each one's setting for it; none if that is nil."""
    target = min(wanted, *(run.most(effects[name]) for name, run in runs.items()))
    if target < LEAST_EFFECT:
        return target, {}
    return target, {name: run.reaching(effects[name], target) for name, run in runs.items()}


def at_equal_response(runs: dict[str, Run]) -> tuple[float, Settings]:
    return matched(runs, {name: run.response for name, run in runs.items()}, RESPONSE)


def costs(runs: dict[str, Run], settings: Settings) -> Results:
    return {
        "recall steered": {n: run.between(run.recall, settings[n]) for n, run in runs.items()},
        "own list kept": {n: run.between(run.kept, settings[n]) for n, run in runs.items()},
    }


def cost_table(
    key: str, title: str, about: str, runs: dict[str, Run], settings: Settings, seed: int
) -> Table:
    results = costs(runs, settings)
    return table(
        key,
        title,
        about,
        [
            *("controller", number("notch", 2), change("response"), number("recall at rest")),
            *map(number, results),
            number("worst cross-talk ÷ own", 2),
        ],
        [
            [
                name,
                settings[name].notch,
                Estimate.of(run.between(run.response, settings[name])),
                run.curve(run.recall)[0],
                *(Estimate.of(each[name]) for each in results.values()),
                cross_talk(run.between(run.moves, settings[name]), seed),
            ]
            for name, run in runs.items()
        ],
    )


def paired_table(key: str, title: str, results: Results) -> Table:
    rivals = [name for name in next(iter(results.values())) if name != DEFAULT]
    return table(
        key,
        title,
        f"Each controller minus {DEFAULT}, user by user, with a 95% interval.",
        ["controller", *(Column(measure, 3, signed=True, interval=True) for measure in results)],
        [
            [name, *(Estimate.of(each[name] - each[DEFAULT]) for each in results.values())]
            for name in rivals
        ],
    )


def winners(occasion: str, results: Results) -> Iterator[Finding]:
    """Welcome where the default controller wins or ties every measure."""
    ahead = {measure: leaders(each) for measure, each in results.items()}
    verdicts = [
        f"{listed(names)} {'wins' if len(names) == 1 else 'tie'} on {measure} "
        f"({Estimate.of(results[measure][names[0]]):.3f})"
        for measure, names in ahead.items()
        if names
    ]
    if verdicts:
        held = all(DEFAULT in names for names in ahead.values() if names)
        yield Finding(f"{occasion}, {'; '.join(verdicts)}.", held)
