"""The options that shape a list, whatever its dials."""

from dataclasses import dataclass

from engine.checks import check_types
from engine.errors import SteerError, unknown
from engine.scoring.scorer import Scorer
from engine.scoring.scorers import BY_COSINE, DEFAULT_TASTE, SCORERS

SIMILARITIES = ("cosine", "dot")
PLACEMENTS = ("centroid", "als_factor", "ridge_fold_in")


@dataclass(frozen=True)
class RerankOptions:
    variety: float = 0.0  # MMR's λ is 1 − variety
    popularity: float = 0.0  # β, the weight of an item's popularity percentile
    similarity: str | None = None  # None: cosine for classic, dot for the others
    placement: str = "centroid"  # classic only
    per_author: int | None = None
    taste: str = DEFAULT_TASTE  # the scorer; classic has its own

    def __post_init__(self) -> None:
        check_types(self)
        if self.taste not in SCORERS:
            raise unknown("taste", self.taste, SCORERS)
        if not 0 <= self.variety <= 1:
            raise SteerError(f"A variety of {self.variety} is out of range.", "Use 0 to 1.")
        if not -1 <= self.popularity <= 1:
            raise SteerError(f"A popularity of {self.popularity} is out of range.", "Use −1 to 1.")
        if self.similarity is not None and self.similarity not in SIMILARITIES:
            raise unknown("similarity", self.similarity, SIMILARITIES)
        if self.placement not in PLACEMENTS:
            raise unknown("placement", self.placement, PLACEMENTS)
        if self.per_author is not None and self.per_author < 1:
            raise SteerError(f"{self.per_author} for each author leaves nothing.", "Use 1 or more.")

    @property
    def scorer(self) -> Scorer:
        by_cosine = BY_COSINE.get(self.taste) if self.similarity == "cosine" else None
        return by_cosine or SCORERS[self.taste]
