"""What one setting of the dials asks of its list, and how well a list meets that.

Two dials could each go so far that no list matches both, and the next press would have to fall.
So short of its last notch, no dial goes past the *room*: what one list has of them all at once.
That list is then always there to fall back on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats
from engine.steering.boosts import Axis, Outcomes
from engine.steering.controller import MOST_NOTCHES

# A notch is a fifth of the room, within these bounds; and never takes more of it than its share.
SMALLEST_STEP, BOLDEST_STEP = 0.052, 0.08
BOLDEST_SPECIFIC_STEP = 0.18  # whoever turns up “heist” wants heists, not a slight lean
SHARE_OF_ROOM = np.array([0, 0.35, 0.62, 0.85, 0.94, 0.99])
SHARE_OF_JOINT_ROOM = np.array([0, 0.25, 0.45, 0.62, 0.77, 0.9])
LEEWAY = 0.4  # the share of the room beyond its aim that a dial may take from its later presses
LEAST_RISE, SMALL_RISE = 0.002, 0.015  # of the mean: for a press to count; and never too much
MOST_DRIFT, SMALL_DRIFT = 0.15, 0.012  # of a held tag: as a share of the rise, or in any case
ROUNDING = 1e-6

# Faults, worst first. A fall or a stall counts once for each dial.
FALL, LOST_HOLD, PAST_CAP, STALL, PAST_LEEWAY = 100, 20, 10, 2, 1
# What a unit of each costs in mean taste, among lists with the same faults.
SHORTFALL_ALONE, SHORTFALL, OVERSHOOT, DRIFT = 100, 10, 5, 3


class Goal(NamedTuple):
    """Rises over the list at rest, as columns with a row for each turned dial."""

    floor: Floats  # that of the list one press below
    aim: Floats
    leeway: Floats
    cap: Floats

    def best(self, outcomes: Outcomes) -> tuple[int, int]:
        """The list with the fewest faults and then the most merit, and its faults."""
        gained = outcomes.rise - self.floor
        faults = (FALL * (gained < -ROUNDING) + STALL * (gained < LEAST_RISE)).sum(0)
        if outcomes.drift.any():
            faults += LOST_HOLD * ~_holds(outcomes)
        if len(gained) > 1:  # a dial alone has no cap
            faults += PAST_CAP * (outcomes.rise > self.cap).any(0)
            faults += PAST_LEEWAY * (outcomes.rise > self.leeway).any(0)
        merit = np.where(faults == faults.min(), self.merit(outcomes), -np.inf)
        number = int((merit >= merit.max() - 1e-5).argmax())  # of equals, the least gain
        return number, int(faults[number])

    def merit(self, outcomes: Outcomes) -> Floats:
        past = outcomes.rise - self.aim
        shortfall = SHORTFALL_ALONE if len(past) == 1 else SHORTFALL
        missed = np.maximum(-shortfall * past, OVERSHOOT * past).sum(0)
        merit: Floats = outcomes.taste - missed - DRIFT * outcomes.drift
        return merit

    def violation(self, outcomes: Outcomes) -> Floats:
        """How far each list is from having no fault. The mildest fault weighs a fifth."""
        short = np.maximum(self.floor + LEAST_RISE - outcomes.rise, 0)
        beyond = np.maximum(outcomes.rise - self.cap, 0)
        early = np.maximum(outcomes.rise - self.leeway, 0)
        violation: Floats = (short + beyond + early / 5).sum(0) + _excess_drift(outcomes)
        return violation


class Plan:
    """For one set of turned dials: the room, and the rise that each notch should come to."""

    def __init__(self, outcomes: Outcomes, axes: Sequence[Axis]) -> None:
        # The room is that of the list whose weakest dial has the most of what it could have.
        rise = outcomes.rise * _holds(outcomes)
        shares = rise / np.maximum(rise.max(1, keepdims=True), LEAST_RISE)
        room = np.maximum(rise[:, (shares.min(0) + 0.01 * shares.sum(0)).argmax(), None], 0)
        boldest = [[BOLDEST_SPECIFIC_STEP if axis.dial.specific else BOLDEST_STEP] for axis in axes]
        step = np.clip(room / MOST_NOTCHES, SMALLEST_STEP, np.array(boldest, np.float32))
        most = room * (SHARE_OF_ROOM if len(room) == 1 else SHARE_OF_JOINT_ROOM)
        self._rises = np.minimum(step * np.arange(MOST_NOTCHES + 1), most).tolist()
        self._room = room[:, 0].tolist()

    def goal(self, presses: Sequence[int], floors: Floats) -> Goal:
        rows = []
        for rises, room, notch, floor in zip(
            self._rises, self._room, presses, floors.tolist(), strict=True
        ):
            # A tag that is past its plan still takes half a step, if that leaves enough over.
            half_step = (rises[notch] - rises[notch - 1]) / 2
            spare = max(rises[-1] - floor, 0) / (MOST_NOTCHES + 1 - notch)
            aim = max(rises[notch], floor + min(half_step, spare))
            cap = np.inf if len(presses) == 1 or notch == MOST_NOTCHES else max(room, floor)
            leeway = min(max(aim + LEEWAY * (cap - aim), floor + SMALL_RISE), cap)
            rows.append([floor, aim, leeway + ROUNDING, cap + ROUNDING])
        return Goal(*np.array(rows, np.float32).T[..., None])


def _holds(outcomes: Outcomes) -> Bools:
    held: Bools = outcomes.drift <= _allowed_drift(outcomes)
    return held


def _excess_drift(outcomes: Outcomes) -> Floats:
    excess: Floats = np.maximum(outcomes.drift - _allowed_drift(outcomes), 0)
    return excess


def _allowed_drift(outcomes: Outcomes) -> Floats:
    allowed: Floats = np.maximum(MOST_DRIFT * outcomes.rise.max(0), SMALL_DRIFT)
    return allowed
