"""The contest with a second dial in play: turned as well, or held."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.experiments import measures
from engine.experiments.blocks import Finding, Part, change, number, table
from engine.experiments.contest import PRESSES
from engine.experiments.estimate import Estimate
from engine.experiments.phrases import counted
from engine.experiments.ranking import Steering, dials_of, own_scores, ranked, swept
from engine.model.directions import Dial
from engine.model.model import Model
from engine.steering.boosts import SHOWN
from engine.steering.calibrated import Calibrated
from engine.steering.controllers import CONTROLLERS

MOST_USERS = 100
OTHER_AT = 2  # the notch of the dial that is already turned
NOTCH = 3


def parts(model: Model, users: Ints) -> Iterator[Part]:
    if len(model.reference_dials) > 1:
        yield from _turned_together(model, users[:MOST_USERS])
        yield from _held(model, users[:MOST_USERS])


def _turned_together(model: Model, users: Ints) -> Iterator[Part]:
    rows = {name: _with_another(steering, model, users) for name, steering in CONTROLLERS.items()}
    (dead, both), (classic_dead, classic_both) = rows["calibrated"], rows["classic"]
    yield Finding(
        f"With another dial already at +{OTHER_AT}, {dead:.1%} of calibrated presses are dead, "
        f"and {classic_dead:.1%} of classic ones ({counted(len(users), 'user')}).",
        dead.mean <= classic_dead.mean,
    )
    if both.known and classic_both.known:
        yield Finding(
            f"With two dials at +{NOTCH}, {both:.0%} of calibrated newcomers have both tags, and "
            f"{classic_both:.0%} of classic ones.",
            both.mean >= classic_both.mean,
        )
    yield table(
        "together",
        "Two dials together",
        f"Top-10s of {counted(len(users), 'user')}, with each dial beside the one before it. Dead "
        f"presses run from 0 to +4 with the other dial at +{OTHER_AT}. With both at +{NOTCH}, a "
        "newcomer has both tags if it is in the top quartile of each, and above zero, which is "
        "close to the filter's own rule.",
        ["controller", number("dead presses"), number("newcomers with both tags")],
        [[name, *row] for name, row in rows.items()],
    )


def _with_another(steering: Steering, model: Model, users: Ints) -> tuple[Estimate, Estimate]:
    """The share of presses that are dead, and of newcomers that have both tags."""
    dials = dials_of(model)
    pairs = [(dials[n - 1], dial) for n, dial in enumerate(dials)]
    notches = [*((OTHER_AT, press) for press in PRESSES), (NOTCH, NOTCH)]
    settings = [dict(zip(pair, each, strict=True)) for pair in pairs for each in notches]
    lists = ranked(steering, model, users, [{}, *settings])[..., :SHOWN]
    rest, by_pair = lists[0], lists[1:].reshape(len(pairs), len(notches), len(users), SHOWN)
    with_both = [
        measures.mean_score(measures.newcomers(turned, rest), _has_tag(first) * _has_tag(second))
        for turned, (first, second) in zip(by_pair[:, -1], pairs, strict=True)
    ]
    dead = measures.dead_presses(own_scores(model, by_pair[:, :-1]))
    return Estimate.of(dead), Estimate.of(np.stack(with_both))


def _has_tag(dial: Dial) -> Floats:
    """For each item, 1 in the tag's top quartile and above zero; NaN where it has no score."""
    having = (dial.known >= np.nanquantile(dial.known, 0.75)) & (dial.known > 0)
    return np.where(np.isnan(dial.known), np.nan, having)


def _held(model: Model, users: Ints) -> Iterator[Part]:
    dials = dials_of(model)
    rows: dict[tuple[str, str], list[Estimate]] = {}
    for dial, (rest, free) in zip(dials, swept(Calibrated, model, users, (0, NOTCH)), strict=True):
        drags = {other: _move(other, rest, free) for other in dials if other is not dial}
        dragged = max(drags, key=lambda other: np.nan_to_num(abs(drags[other].mean)))
        [held] = ranked(partial(Calibrated, held=[dragged]), model, users, [{dial: NOTCH}])
        rows[dial.name, dragged.name] = [
            _move(measured, rest, lists) for lists in (free, held) for measured in (dial, dragged)
        ]
    turned, tag = max(rows, key=lambda pair: np.nan_to_num(abs(rows[pair][1].mean)))
    rise, drift, held_rise, held_drift = rows[turned, tag]
    yield Finding(
        f"The largest side effect at +{NOTCH} is that of {turned} on {tag}, {drift:+z.3f}. Holding "
        f"{tag} makes it {held_drift:+z.3f}, and the rise in {turned} {held_rise:+z.2f} in place "
        f"of {rise:+z.2f}."
    )
    yield table(
        "held",
        "Holding a tag",
        f"Calibrated steering holds a tag only when asked. For {counted(len(users), 'user')}, each "
        f"dial goes to +{NOTCH}, first freely, and then holding the other dial's tag that it "
        "dragged the most. Response and drift are the changes in the top-10's mean score on the "
        "dial's tag and on that one.",
        ["dial", "tag", *map(change, ("response", "drift", "response, held", "drift, held"))],
        [[*pair, *row] for pair, row in rows.items()],
    )


def _move(dial: Dial, rest: Ints, lists: Ints) -> Estimate:
    before, after = (measures.mean_score(each[:, :SHOWN], dial.known) for each in (rest, lists))
    return Estimate.of(after - before)
