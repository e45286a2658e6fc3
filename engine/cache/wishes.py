"""What `steer-tui build` was asked for. It holds for a data set until the next `build`."""

from dataclasses import asdict, dataclass
from typing import Any

from engine.cache.store import Store, Stored
from engine.data.recipe import Recipe
from engine.errors import SteerError, unknown

TRAINERS = ("implicit", "spark")


@dataclass(frozen=True)
class Wishes:
    factors: int | None = None
    regularization: float | None = None
    select: bool = False  # choose on held-out ratings, even where the recipe has settings
    seed: int = 0
    trainer: str = "implicit"
    spark_master: str | None = None  # None: Spark on this machine

    def __post_init__(self) -> None:
        if self.factors is not None and self.factors < 1:
            raise SteerError(f"{self.factors} factors are too few.", "Use 1 or more.")
        if self.regularization is not None and not 0 < self.regularization < 1e9:
            raise SteerError(
                f"A regularization of {self.regularization} cannot be used.",
                "Use a number above 0, such as 100.",
            )
        if not 0 <= self.seed < 2**31:
            raise SteerError(f"A seed of {self.seed} is out of range.", "Use 0 to 2,147,483,647.")
        if self.trainer not in TRAINERS:
            raise unknown("trainer", self.trainer, TRAINERS)
        if self.spark_master is not None and self.trainer != "spark":
            raise SteerError("--spark-master is for training on Spark.", "Add --trainer spark.")

    @property
    def ask_for_training(self) -> bool:
        return self.factors is not None or self.select or self.trainer != "implicit"


def last_wishes(store: Store, recipe: Recipe) -> Wishes | None:
    last = store.read("wishes", _identity(recipe))
    return Wishes(**last.facts) if last else None


def remember(store: Store, recipe: Recipe, wishes: Wishes) -> None:
    store.write("wishes", _identity(recipe), Stored(asdict(wishes), {}))


def _identity(recipe: Recipe) -> list[Any]:
    """Editing a recipe's own settings ends the wishes that overrode the old ones."""
    outside = [asdict(recipe.embeddings)] if recipe.embeddings else []
    return [recipe.spec, recipe.factors, recipe.regularization, *outside]
