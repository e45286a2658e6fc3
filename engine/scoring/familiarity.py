"""How like a history each title is by its tags, and how far the history is narrow enough to care.

Ratings say that whoever saw Toy Story saw The Matrix too. A history of family films alone says
more, and its tags show it in two ways. Both fade to nothing for a broad history.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import TINY, Floats, Ints
from engine.model.profiles import TagProfiles
from engine.scoring.once import once_for_each

ODD_ONES = 0.1  # the share of a history that may lack a tag which it has in common
COMMON_FROM, COMMON_FULLY = 0.1, 0.35  # how far that tag stands above the catalogue's mean
NARROW_FROM, NARROW_FULLY = 0.4, 0.7  # the length of the mean profile; real users: 0.2 to 0.5
COMMON_GROUND_WEIGHT, RESEMBLANCE_WEIGHT = 1.5, 0.4  # against a best prediction of 1


class Familiarity(NamedTuple):
    bonus: Floats  # for each item, added to its taste
    likeness: Floats  # for each item, 0 to 1
    narrowness: float  # 0 to 1


def familiarity(profiles: TagProfiles, history: Ints) -> Familiarity | None:
    """None for a history that is broad, or empty."""
    if not len(history):
        return None
    common, shared = _common_ground(profiles, history)
    narrow, alike = _resemblance(profiles, history)
    if not common and not narrow:
        return None
    bonus = COMMON_GROUND_WEIGHT * common * shared + RESEMBLANCE_WEIGHT * narrow * alike
    likeness = (common * shared + narrow * alike) / (common + narrow)
    return Familiarity(np.asarray(bonus), np.asarray(likeness), max(common, narrow))


def _common_ground(profiles: TagProfiles, history: Ints) -> tuple[float, Floats | float]:
    """How marked the tags are that nearly all of the history has, and each item's share of them."""
    # A tag that the first few lack cannot be common, which spares a long history most of the work.
    odd = int(ODD_ONES * (len(history) - 1))
    first = np.unpackbits(_marked(profiles)[history[: 2 * odd + 1]], axis=1)
    tags = np.flatnonzero(first.sum(0, np.int32) > odd)
    if not len(tags):
        return 0.0, 0.0
    own = np.fmax(profiles.scores[tags[:, None], history], 0)  # an unknown score counts as 0
    excess = np.partition(own, odd, axis=1)[:, odd] - profiles.means[tags]
    tags, excess = tags[excess > COMMON_FROM], excess[excess > COMMON_FROM]
    if not len(tags):
        return 0.0, 0.0
    above = np.fmax(profiles.scores[tags] - profiles.means[tags, None], 0)
    shared = excess**2 @ np.minimum(above / excess[:, None], 1) / (excess**2).sum()
    return _ramp(float(excess.max()), COMMON_FROM, COMMON_FULLY), shared


@once_for_each
def _marked(profiles: TagProfiles) -> NDArray[np.uint8]:
    """For each item, a bit for each tag: whether it stands out enough to be common ground."""
    marked = profiles.scores > profiles.means[:, None] + COMMON_FROM
    return np.ascontiguousarray(np.packbits(marked, axis=0).T)


def _resemblance(profiles: TagProfiles, history: Ints) -> tuple[float, Floats | float]:
    """How narrow the history is, and each item's cosine to it: 1 is as near as its own titles."""
    centre = profiles.vectors[history].mean(0)
    length = float(np.linalg.norm(centre))
    if not (narrow := _ramp(length, NARROW_FROM, NARROW_FULLY)):
        return 0.0, 0.0
    return narrow, np.clip(profiles.vectors @ centre / max(length**2, TINY), 0, 1)


def _ramp(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0.0), 1.0)
