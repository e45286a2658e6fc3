"""The two plain ways to steer, to measure the others against."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.model.directions import Dial
from engine.scoring.users import UserBatch
from engine.steering.controller import Controller, Notches, turned
from engine.steering.options import RerankOptions

RERANK_GAIN = 0.1  # λ for one notch


class Baseline(Controller):
    """Works from a tag table alone, on top of the prediction or of another controller at rest."""

    def __init__(
        self,
        users: UserBatch,
        options: RerankOptions | None = None,
        held: Sequence[Dial] = (),
        *,
        over: Controller | None = None,
    ) -> None:
        super().__init__(users, options, held)
        self.over = over

    def _taste(self) -> Floats:
        return self.over.scores({}) if self.over else super()._taste()


class Rerank(Baseline):
    """Adds λ · the tag's score. An unknown score counts as the tag's mean."""

    def _boosts(self, notches: Notches) -> dict[Dial, Floats]:
        tags = {d: np.nan_to_num(d.table, nan=float(np.nanmean(d.table))) for d in notches}
        return {dial: float(notch * RERANK_GAIN) * tags[dial] for dial, notch in notches.items()}


class Filter(Baseline):
    """Each notch halves the catalogue: +2 keeps the tag's top quartile, and only above zero."""

    def _boosts(self, notches: Notches) -> dict[Dial, Floats]:
        return {dial: np.zeros_like(dial.table) for dial in notches}

    def scores(self, notches: Notches) -> Floats:
        scores = super().scores({})
        for dial, notch in turned(notches).items():
            known, kept = dial.table, 0.5 ** abs(notch)
            if notch > 0:
                passes = (known >= np.nanquantile(known, 1 - kept)) & (known > 0)
            else:
                passes = known <= np.nanquantile(known, kept)
            scores[:, ~passes] = -np.inf
        return scores
