"""Counterweights that hold the other dials' tags still while one dial moves, for one person.

A top-20 is a step function of the scores, so it is relaxed: item i is listed to the degree
pᵢ = σ(zᵢ). Tilting z by θ · (tag scores) moves the list's mean scores smoothly, and the θ that puts
them on target is the minimum of a convex function, which Newton's method finds in a few steps.
"""

import numpy as np

from engine.arrays import Floats
from engine.steering.ladder import GUARDED

FEWEST_ITEMS = 2 * GUARDED + 1
STEPS = 5
# Slack, so that tags which the catalogue cannot separate give way instead of wrecking the list.
SLACK_ON_OTHERS = 0.03
SLACK_ON_OWN = 0.05
DAMPING = 0.02


def counterweights(taste: Floats, own: Floats, others: Floats, dose: float) -> Floats:
    """Weights w for which lift = own + w · others gains what `own` alone gains at `dose`, while
    the list's mean of each row of `others` stays where it is at rest."""
    if len(taste) < FEWEST_ITEMS:
        return np.zeros(len(others), np.float32)
    at_rest = _listed(_logits(taste)[0])
    z, softness = _logits(taste + dose * own)
    lifted = _listed(z)
    # Each row is centered on its target, so that on target, features @ p = (0, …, 0, 20).
    features = np.vstack(
        [
            others - (others @ at_rest / at_rest.sum())[:, None],
            own - own @ lifted / lifted.sum(),
            np.ones_like(own),
        ]
    )
    target = np.array([0] * (len(features) - 1) + [GUARDED])
    own_tilt = dose / softness
    slack = np.array([SLACK_ON_OTHERS] * len(others) + [SLACK_ON_OWN, 0]) * GUARDED / own_tilt
    damped = np.diag(slack + DAMPING)
    theta = np.zeros(len(features))
    for _ in range(STEPS):
        p = _listed(z + theta @ features)
        gradient = features @ p - target + slack * theta
        theta -= np.linalg.solve((features * (p * (1 - p))) @ features.T + damped, gradient)
    weights: Floats = theta[:-2] / max(own_tilt + theta[-2], own_tilt / 3)
    return weights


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
