"""The rule for many dials at once: each notch sets a price on its tag.

    boost = Σ price · tag + Σ HOLD_PRICE · (1 − |held tag − its mean at rest|)

The ten with the highest sums are the best list at those prices. A press raises one price and
changes nothing else, so the mean of that tag cannot fall, though it may stay.
"""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.model.directions import Dial
from engine.steering.boosts import SHOWN, Axis, Candidates

PRICES = np.array([0, 0.5, 0.75, 1.1, 1.6, 2.4], np.float32)  # by notch, in units of taste
HOLD_PRICE = 4


def priced_boosts(
    candidates: Candidates, axes: Sequence[Axis], presses: Sequence[int], held: Sequence[Dial]
) -> Floats:
    """Axes × candidates."""
    lifted = candidates.lifted(axes)
    worth = np.stack([candidates.tag(axis)[lifted] for axis in axes]) * PRICES[list(presses), None]
    for dial in held:
        tag = candidates.tag(Axis(dial, 1))
        worth += HOLD_PRICE * (1 - np.abs(tag[lifted] - tag[:SHOWN].mean())) / len(axes)
    boosts = np.zeros((len(axes), len(candidates.rows)), np.float32)
    boosts[:, lifted] = worth
    return boosts
