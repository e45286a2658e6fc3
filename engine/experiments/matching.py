"""Holds the contestants to one response, and says who comes out ahead."""

from collections.abc import Iterator, Mapping

from engine.arrays import Floats
from engine.experiments.blocks import Column, Finding, Table, change, number, table
from engine.experiments.contest import LEAST_EFFECT, Run, Setting, cross_talk, leaders
from engine.experiments.estimate import Estimate, per_user
from engine.experiments.phrases import listed

RESPONSE = 0.11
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
        "NDCG steered": {n: run.between(run.ndcg, settings[n]) for n, run in runs.items()},
        "intent recall": {
            n: run.between(run.intent_recall, settings[n]) for n, run in runs.items()
        },
    }


def cost_table(
    key: str, title: str, about: str, runs: dict[str, Run], settings: Settings, seed: int
) -> Table:
    results = costs(runs, settings)
    # Later columns come last, for programs that read report.json by position.
    first, later = list(results)[:2], list(results)[2:]
    return table(
        key,
        title,
        about,
        [
            *("controller", number("notch", 2), change("response"), number("recall at rest")),
            *map(number, first),
            number("worst cross-talk ÷ own", 2),
            *map(number, later),
        ],
        [
            [
                name,
                settings[name].notch,
                Estimate.of(run.between(run.response, settings[name])),
                run.curve(run.recall)[0],
                *(Estimate.of(results[measure][name]) for measure in first),
                cross_talk(run.between(run.moves, settings[name]), seed),
                *(Estimate.of(results[measure][name]) for measure in later),
            ]
            for name, run in runs.items()
        ],
    )


def paired_table(
    key: str, title: str, results: Results, default: str = DEFAULT, kind: str = "controller"
) -> Table:
    rivals = [name for name in next(iter(results.values())) if name != default]
    return table(
        key,
        title,
        f"Each {kind} minus {default}, user by user, with a 95% interval.",
        [kind, *(Column(measure, 3, signed=True, interval=True) for measure in results)],
        [
            [name, *(Estimate.of(each[name] - each[default]) for each in results.values())]
            for name in rivals
        ],
    )


def ahead_of_default(values: dict[str, Floats], default: str = DEFAULT) -> list[str]:
    """Those whose paired 95% interval puts them above it."""
    own = per_user(values[default])
    return [name for name, each in values.items() if Estimate.of(per_user(each) - own).above_zero]


def winners(occasion: str, results: Results, default: str = DEFAULT) -> Iterator[Finding]:
    """Who leads on each measure, and whether the default is beaten, which is unwelcome."""
    won: dict[tuple[str, ...], list[str]] = {}
    for measure, each in results.items():
        if names := tuple(leaders(each)):
            won.setdefault(names, []).append(f"{measure} ({Estimate.of(each[names[0]]):.3f})")
    verdicts = [
        f"{listed(names)} {'wins' if len(names) == 1 else 'tie'} on {listed(measures)}"
        for names, measures in won.items()
    ]
    beaten = [
        f"{measure} ({Estimate.of(each[default]):.3f})"
        for measure, each in results.items()
        if ahead_of_default(each, default)
    ]
    if verdicts:
        loss = f" The default is beaten on {listed(beaten)}." if beaten else ""
        yield Finding(f"{occasion}, {'; '.join(verdicts)}.{loss}", not beaten)
