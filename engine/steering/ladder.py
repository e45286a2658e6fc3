"""Solves one person's notches on one dial: the dose of lift at which each notch stands."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints

SHOWN = 10  # the list whose score every notch must raise
GUARDED = 20  # the longer list, whose score no notch may lower
DOSES = np.concatenate([[0], np.geomspace(0.02, 12, 119)]).astype(np.float32)

# What each notch must swap, of the ten, and gain in mean score. Where a person has little room,
# the later and more modest of these make it last for more notches.
AMBITIONS = (((2, 2, 1, 2, 1), 0.01), ((1,) * 5, 0.01), ((1,) * 5, 0.001))


def contenders(lift: Floats) -> Ints:
    """Of items in order of taste, those that some dose could bring into the guarded list.

    An item with 20 others ahead of it in both taste and lift never gets there.
    """
    kept = np.arange(min(2 * GUARDED, len(lift)))
    start = len(kept)
    while start < len(lift):
        bar = np.partition(lift[kept], -GUARDED)[-GUARDED]
        kept = np.concatenate([kept, start + np.flatnonzero(lift[start : 3 * start] > bar)])
        start *= 3
    return kept


def solve(taste: Floats, lift: Floats, own: Floats) -> Floats:
    """The dose for each notch that has something to offer. Items come in order of taste."""
    if len(taste) <= SHOWN:
        return DOSES[:0]
    rows = contenders(lift)
    path = _walk(taste[rows], lift[rows], own[rows])
    best: list[int] = []
    for swaps, gain in AMBITIONS:
        best = max(best, _rungs(path, swaps, gain), key=len)
        if len(best) == len(swaps):
            break
    return DOSES[np.array(best, np.intp)]


@dataclass(frozen=True)
class _Path:
    """What the lists hold at each of DOSES."""

    members: Floats  # doses × items: 1 for the top-10
    shown: Floats  # the top-10's mean score
    guarded: Floats


def _walk(taste: Floats, lift: Floats, own: Floats) -> _Path:
    scores = taste + DOSES[:, None] * lift
    ordered = np.sort(scores, axis=1)
    shown, guarded = (
        (scores >= ordered[:, -min(size, len(taste)), None]).astype(np.float32)
        for size in (SHOWN, GUARDED)
    )
    return _Path(shown, shown @ own / shown.sum(1), guarded @ own / guarded.sum(1))


def _rungs(path: _Path, swaps: tuple[int, ...], gain: float) -> list[int]:
    """For each notch, the first dose that swaps enough and scores higher than the notch before."""
    rungs = [0]
    for wanted in swaps:
        last = rungs[-1]
        good = (
            (path.members[last:] @ (1 - path.members[last]) >= wanted)
            & (path.shown[last:] >= path.shown[last] + gain)
            & (path.guarded[last:] >= path.guarded[last] - 1e-7)
        )
        if not good.any():
            break
        rungs.append(last + int(good.argmax()))
    return rungs[1:]
