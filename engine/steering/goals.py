"""What one setting of the dials asks of its list, and how well a list meets that.

Two dials could each go so far that no list matches both, and the next press would have to fall.
So short of its last notch, no dial goes past the *room*: what one list has of them all at once.
That list is then always there to fall back on.
"""

from typing import NamedTuple, Self

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.steering.boosts import Outcomes
from engine.steering.controller import MOST_NOTCHES

# A notch is a fifth of the room, within these bounds; and never takes more of it than its share.
SMALLEST_STEP, BOLDEST_STEP = 0.052, 0.08
SHARE_OF_ROOM = np.array([0, 0.35, 0.62, 0.85, 0.94, 0.99])
SHARE_OF_JOINT_ROOM = np.array([0, 0.25, 0.45, 0.62, 0.77, 0.9])
LEEWAY = 0.4  # the share of the room beyond its aim that a dial may take from its later presses
LEAST_RISE, SMALL_RISE = 0.002, 0.015  # of the mean: for a press to count; and never too much
MOST_DRIFT, SMALL_DRIFT = 0.15, 0.012  # of a held tag: as a share of the rise, or in any case
ROUNDING = 1e-6

# Faults. Each is worse than any number of those after it.
FALL, LOST_HOLD, PAST_CAP, STALL, PAST_LEEWAY = 100, 20, 10, 2, 1
# What a unit of each costs in mean taste, among lists with the same faults.
SHORTFALL_ALONE, SHORTFALL, OVERSHOOT, DRIFT = 100, 10, 5, 3


class Goal(NamedTuple):
    """Rises over the list at rest, as columns with a row for each turned dial."""

    floor: Floats  # that of the list one press below
    aim: Floats
    leeway: Floats
    cap: Floats

    @classmethod
    def of(cls, presses: Ints, floor: Floats, room: Floats) -> Self:
        alone = len(presses) == 1
        shares = SHARE_OF_ROOM if alone else SHARE_OF_JOINT_ROOM
        step = np.clip(room / MOST_NOTCHES, SMALLEST_STEP, BOLDEST_STEP)

        def planned(notch: Ints | int) -> Floats:
            rise: Floats = np.minimum(step * notch, shares[notch] * room)
            return rise

        plan = planned(presses)
        # A tag that is already past its plan still takes half a step, if that leaves enough over.
        spare = (planned(MOST_NOTCHES) - floor) / (MOST_NOTCHES + 1 - presses)
        aim = np.maximum(plan, floor + np.clip(spare, 0, (plan - planned(presses - 1)) / 2))
        cap = np.where(alone | (presses == MOST_NOTCHES), np.inf, np.maximum(room, floor))
        leeway = np.minimum(np.maximum(aim + LEEWAY * (cap - aim), floor + SMALL_RISE), cap)
        return cls(
            *np.array([floor, aim, leeway + ROUNDING, cap + ROUNDING], np.float32)[..., None]
        )

    def best(self, outcomes: Outcomes) -> tuple[int, int]:
        """The list with the fewest faults and then the most merit, and its faults."""
        gained = outcomes.rise - self.floor
        faults = (
            FALL * (gained < -ROUNDING).sum(0)
            + LOST_HOLD * ~holds(outcomes)
            + PAST_CAP * (outcomes.rise > self.cap).any(0)
            + STALL * (gained < LEAST_RISE).sum(0)
            + PAST_LEEWAY * (outcomes.rise > self.leeway).any(0)
        )
        merit = np.where(faults == faults.min(), self.merit(outcomes), -np.inf)
        number = int(np.argmax(merit >= merit.max() - 1e-5))  # of equals, the least gain
        return number, int(faults[number])

    def merit(self, outcomes: Outcomes) -> Floats:
        past = outcomes.rise - self.aim
        under, over = (SHORTFALL_ALONE, 0) if len(past) == 1 else (SHORTFALL, OVERSHOOT)
        missed = np.maximum(-under * past, over * past).sum(0)
        merit: Floats = outcomes.taste - missed - DRIFT * outcomes.drift
        return merit

    def violation(self, outcomes: Outcomes) -> Floats:
        """How far each list is from having no fault. The mildest fault weighs a fifth."""
        short = np.maximum(self.floor + LEAST_RISE - outcomes.rise, 0)
        beyond = np.maximum(outcomes.rise - self.cap, 0)
        early = np.maximum(outcomes.rise - self.leeway, 0)
        violation: Floats = (short + beyond + early / 5).sum(0) + _excess_drift(outcomes)
        return violation


def holds(outcomes: Outcomes) -> Bools:
    held: Bools = _excess_drift(outcomes) == 0
    return held


def joint_room(outcomes: Outcomes) -> Floats:
    """The rises of the list whose weakest dial has the most of what it could have."""
    rise = outcomes.rise * holds(outcomes)
    shares = rise / np.maximum(rise.max(1, keepdims=True), LEAST_RISE)
    room: Floats = np.maximum(rise[:, (shares.min(0) + 0.01 * shares.sum(0)).argmax()], 0)
    return room


def _excess_drift(outcomes: Outcomes) -> Floats:
    allowed = np.maximum(MOST_DRIFT * outcomes.rise.max(0), SMALL_DRIFT)
    excess: Floats = np.maximum(outcomes.drift - allowed, 0)
    return excess
