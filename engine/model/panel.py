"""Chooses the dials that a person is offered."""

import numpy as np

from engine.arrays import Ints
from engine.model.model import Model

PANEL_SIZE = 9  # with one of the person's own, they fill two columns of five
HAS_TAG = 0.5  # the score from which a title counts as having a tag
MANY_TITLES = 0.025  # a dial on a rarer tag would soon run out
SAME_MEANING = 0.85  # the correlation from which two tags' scores make one dial
COMPARED_ON = 20_000  # items
OWN_SHARE = 0.1  # of a history, for an adult tag to be that person's own


def panel_dials(model: Model) -> list[str]:
    """The watched tag, the recipe's `panel`, and then the pool's tags that many titles have.

    A pool is written in the order of what its audience wants. Without one, the commonest lead.
    """
    recipe, tags, encoded = model.recipe, model.dataset.tags, set(model.encoded_tags)
    sample = tags.scores[:, :: max(model.dataset.n_items // COMPARED_ON, 1)]
    pool = [tag for tag in recipe.pool if tag in encoded]
    offered = [tag for tag in pool or model.encoded_tags if not model.recipe.is_adult(tag)]
    shares = {tag: float((sample[tags.row_of[tag]] >= HAS_TAG).mean()) for tag in offered}
    if not pool:
        offered.sort(key=lambda tag: -min(shares[tag], 1 - shares[tag]))
    many = [tag for tag in offered if shares[tag] >= MANY_TITLES] or offered

    def same(one: str, other: str) -> bool:
        pair = sample[[tags.row_of[one], tags.row_of[other]]]
        known = pair[:, ~np.isnan(pair).any(0)]
        if known.shape[1] < 2 or not np.ptp(known, axis=1).all():
            return False
        return bool(np.corrcoef(known).min() >= SAME_MEANING)

    taken = list(dict.fromkeys([model.watched, *(tag for tag in recipe.panel if tag in encoded)]))
    for tag in many:
        if len(taken) < PANEL_SIZE and not any(same(tag, other) for other in taken):
            taken.append(tag)
    return list(dict.fromkeys(taken))


def adult_dials(model: Model) -> list[str]:
    """The encoded pool tags that are offered only to those whose history has them."""
    encoded = set(model.encoded_tags)
    return [tag for tag in model.pool if tag in encoded and model.recipe.is_adult(tag)]


def has_tag(model: Model, history: Ints, tag: str) -> bool:
    count = np.count_nonzero(model.dial(tag).known[history] >= HAS_TAG)
    return bool(count and count >= OWN_SHARE * len(history))
