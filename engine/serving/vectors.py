"""Classic steering as an inner product, for a nearest-neighbour index."""

import numpy as np

from engine.arrays import Floats, unit
from engine.errors import SteerError
from engine.model.model import Model
from engine.scoring.users import UserBatch
from engine.steering.classic import Classic, item_weights
from engine.steering.controller import Notches
from engine.steering.options import RerankOptions


def query_vector(users: UserBatch, notches: Notches, options: RerankOptions) -> Floats:
    if not len(users.histories.items):
        raise SteerError(
            "There is no rated title in this history, so it has no vector.",
            "Serve the most-rated titles instead.",
        )
    return np.asarray(unit(Classic(users, options).position(notches))[0], np.float32)


def item_vectors(model: Model, options: RerankOptions) -> Floats:
    weights = item_weights(model.space, options.similarity)
    return np.asarray(model.space.vectors() * weights[:, None], np.float32)
