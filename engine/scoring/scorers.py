"""The scorers, by the names that people choose them with."""

from engine.scoring.hybrid import Ease, Hybrid
from engine.scoring.placed import Placed
from engine.scoring.scorer import Als, Cosine, Scorer

DEFAULT_TASTE = "hybrid"

SCORERS: dict[str, Scorer] = {"hybrid": Hybrid(Placed(Ease())), "als": Placed(Als())}
# What stands in for each under `--similarity cosine`, where that means anything.
BY_COSINE: dict[str, Scorer] = {"hybrid": Hybrid(Placed(Cosine())), "als": Placed(Cosine())}
