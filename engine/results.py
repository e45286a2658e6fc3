"""What `recommend` returns. These classes, their fields and their JSON are public."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Related:
    id: str
    title: str
    weight: float


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """taste + popularity + the sum of dials is the item's score."""

    taste: float
    popularity: float
    dials: dict[str, float]
    history: list[Related]  # weight: the share of all in the history that speaks for the item
    tags: dict[str, float]  # its highest known scores
    neighbours: list[Related]  # weight: cosine


@dataclass(frozen=True, kw_only=True)
class Item:
    id: str
    title: str
    author: str | None
    score: float
    rank_at_rest: int | None  # None: not in the unsteered list
    tags: dict[str, float | None]  # the dials' tags and the watched tag; None is unknown
    estimates: dict[str, float]  # the direction's guess for each tag that is unknown
    explanation: Explanation | None = None


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    data: str
    persona: str
    steering: str
    dials: dict[str, float]  # those that are off zero
    watched: str
    scores_from: str  # where the tag scores come from, such as "model-labelled"
    mean_at_rest: float | None  # of the watched tag's known scores
    mean: float | None
    kept: int  # how many of the unsteered list remain
    notes: list[str]
    items: list[Item]

    def to_dict(self) -> dict[str, Any]:
        """What `steer-tui recommend --json` prints."""
        return asdict(self)
