"""What a build can be asked for, over and above what its recipe says."""

from dataclasses import dataclass, fields

from engine.checks import check_types, plain
from engine.errors import SteerError, unknown

TRAINERS = ("implicit", "spark")


@dataclass(frozen=True)
class BuildOptions:
    factors: int | None = None
    regularization: float | None = None
    select: bool = False  # choose on held-out ratings, even where the recipe has settings
    seed: int = 0
    trainer: str = "implicit"
    spark_master: str | None = None  # None: Spark on this machine

    def __post_init__(self) -> None:
        check_types(self)
        for field in fields(self):  # they are kept as JSON, which has no NumPy numbers
            object.__setattr__(self, field.name, plain(getattr(self, field.name)))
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
