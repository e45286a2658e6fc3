"""Counterweights that hold the other dials' tags still while one dial moves, for one person.

    lift = own + gate · (weights · others + offset)

A top-20 is a step function of the scores, so it is relaxed: item i is listed to the degree
pᵢ = σ(zᵢ). The list's mean scores then move smoothly with the weights, and Newton's method puts
them on target in a few steps.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.steering.ladder import GUARDED

FEWEST_ITEMS = 2 * GUARDED + 1
STEPS = 5
# Slack, so that tags which the catalogue cannot separate give way instead of wrecking the list.
SLACK_ON_OTHERS = 0.015
SLACK_ON_OWN = 0.05
DAMPING = 0.02
LEAST_GATE = 0.3


class Counterweights(NamedTuple):
    weights: Floats
    offset: float


def gate(own: Floats) -> Floats:
    """Counterweights should choose among titles that have the tag, not bring in ones without it."""
    return LEAST_GATE + (1 - LEAST_GATE) * own


def counterweights(taste: Floats, own: Floats, others: Floats, dose: float) -> Counterweights:
    """Those with which the list gains what `own` alone gains at `dose`, while its mean of each
    row of `others` stays where it is at rest."""
    if len(taste) < FEWEST_ITEMS:
        return Counterweights(np.zeros(len(others)), 0.0)
    at_rest = _listed(_logits(taste)[0])
    z, softness = _logits(taste + dose * own)
    lifted = _listed(z)
    # Each row is centered on its target, so that on target, measures @ p = (0, …, 0, 20).
    means = others @ at_rest / at_rest.sum()
    measures = np.vstack(
        [others - means[:, None], own - own @ lifted / lifted.sum(), np.ones_like(own)]
    )
    target = np.array([0] * (len(measures) - 1) + [GUARDED])
    levers = np.vstack([measures[:-2] * gate(own), measures[-2:]])
    own_tilt = dose / softness
    slack = np.array([SLACK_ON_OTHERS] * len(others) + [SLACK_ON_OWN, 0]) * GUARDED / own_tilt
    damped = np.diag(slack + DAMPING)
    theta = np.zeros(len(levers))
    for _ in range(STEPS):
        p = _listed(z + theta @ levers)
        miss = measures @ p - target + slack * theta
        theta -= np.linalg.solve((measures * (p * (1 - p))) @ levers.T + damped, miss)
    weights = theta[:-2] / max(own_tilt + theta[-2], own_tilt / 3)
    return Counterweights(weights, -float(weights @ means))


def _listed(z: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(z / 2)  # the logistic function, without overflow


def _logits(scores: Floats) -> tuple[Floats, float]:
    """z for which Σ σ(z) = 20, and the difference in score that counts as 1 in z."""
    ordered = np.sort(scores)
    softness = float(ordered[-6] - ordered[-FEWEST_ITEMS]) / 3 + 1e-4
    z = (scores - ordered[-GUARDED]) / softness
    for _ in range(3):
        p = _listed(z)
        z = z - np.log(p.sum() / GUARDED) * p.sum() / (p @ (1 - p))
    return z, softness
