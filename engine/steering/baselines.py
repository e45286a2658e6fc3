"""Controllers that start from the model's own prediction, and the two plain baselines."""

import numpy as np

from engine.arrays import Floats, unit
from engine.model.directions import Dial
from engine.steering.audience import Audience
from engine.steering.controller import Controller, Notches, turned
from engine.steering.shape import Shape

RERANK_GAIN = 0.1  # λ for one notch


def predicted_taste(audience: Audience, shape: Shape) -> Floats:
    """u · yᵢ, or cos(u, xᵢ) · shrinkᵢ where the shape asks for cosine."""
    if shape.similarity == "cosine":
        space = audience.model.space
        return space.cosines(unit(audience.factors)) * space.shrink
    return audience.prediction.copy()


class Baseline(Controller):
    """Works from a tag table alone, on top of the prediction or of another controller at rest."""

    def __init__(
        self, audience: Audience, shape: Shape | None = None, over: Controller | None = None
    ) -> None:
        super().__init__(audience, shape)
        self.over = over

    def _taste(self) -> Floats:
        return self.over.scores({}) if self.over else predicted_taste(self.audience, self.shape)


class Rerank(Baseline):
    """Adds λ · the tag's score. An unknown score counts as the tag's mean."""

    def _push(self, dial: Dial, notch: float) -> Floats:
        table = np.where(np.isnan(dial.table), np.nanmean(dial.table), dial.table)
        return float(notch * RERANK_GAIN) * table


class Filter(Baseline):
    """Each notch halves the catalogue: +2 keeps the tag's top quartile, and only above zero."""

    def _push(self, dial: Dial, notch: float) -> Floats:
        return np.zeros_like(dial.table)

    def scores(self, notches: Notches) -> Floats:
        scores = super().scores({})
        for dial, notch in turned(notches):
            known, kept = dial.table, 0.5 ** abs(notch)
            if notch > 0:
                passes = (known >= np.nanquantile(known, 1 - kept)) & (known > 0)
            else:
                passes = known <= np.nanquantile(known, kept)
            scores[:, ~passes] = -np.inf
        return scores
