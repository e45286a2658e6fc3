"""Runs the stages in order: recipe → data → settings → factors → directions → personas."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from engine.cache.stages import (
    Data,
    Fit,
    data_stage,
    model_stage,
    settings_stage,
    training_stage,
)
from engine.cache.store import Store, Stored
from engine.data.dataset import Dataset
from engine.data.locate import fingerprint
from engine.data.recipe import Recipe
from engine.errors import SteerError
from engine.model.model import Model
from engine.personas.persona import Persona
from engine.progress import Progress, silent


@dataclass(frozen=True)
class Wishes:
    """What `steer-tui build` was asked for. It holds for a data set until the next `build`."""

    factors: int | None = None
    regularization: float | None = None
    select: bool = False  # choose on held-out ratings, even where the recipe has settings
    seed: int = 0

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


@dataclass(frozen=True)
class Built:
    data: Data
    fit: Fit
    model: Model
    personas: list[Persona]  # the recipe's, or real users standing in


def build(
    recipe: Recipe, home: Path, progress: Progress = silent, wishes: Wishes | None = None
) -> Built:
    """Opens what is cached and builds the rest. Without `wishes`, the last ones hold."""
    store = Store(home, progress)
    last = store.read("wishes", _identity(recipe))
    wishes = wishes or (Wishes(**last.facts) if last else Wishes())
    data = data_stage(store, recipe)
    fit = _fit(store, data, wishes)
    model = model_stage(store, data, fit)
    _ = model.dial_names  # a model with nothing to steer by fails here, not at first use
    built = Built(data, fit, model, _personas_stage(store, model, fit))
    if last is None or last.facts != asdict(wishes):
        store.write("wishes", _identity(recipe), Stored(asdict(wishes), {}))
    return built


def open_dataset(recipe: Recipe, home: Path, progress: Progress = silent) -> Dataset:
    """The data alone, with no training."""
    return data_stage(Store(home, progress), recipe).dataset


def is_built(recipe: Recipe, home: Path) -> bool:
    store = Store(home)
    stages = [("wishes", _identity(recipe)), ("data", fingerprint(recipe))]
    return all(store.path(stage, inputs).exists() for stage, inputs in stages)


def _identity(recipe: Recipe) -> list[Any]:
    """Editing a recipe's own settings ends the wishes that overrode the old ones."""
    return [recipe.spec, recipe.factors, recipe.regularization]


def _fit(store: Store, data: Data, wishes: Wishes) -> Fit:
    from engine.model.als import most_factors

    factors, regularization = wishes.factors, wishes.regularization
    if not wishes.select:
        recipe = data.recipe
        # A family's recipe also serves small cuts of its data, for which its k is far too large.
        if recipe.factors is None or recipe.factors <= most_factors(data.dataset.histories):
            factors = factors or recipe.factors
            regularization = regularization or recipe.regularization
    settings = settings_stage(store, data, factors, regularization, wishes.seed)
    return training_stage(store, data, settings)


def _personas_stage(store: Store, model: Model, fit: Fit) -> list[Persona]:
    def make() -> Stored:
        from engine.personas.builtin import built_in_personas

        return Stored({"personas": [asdict(persona) for persona in built_in_personas(model)]}, {})

    recipe = model.recipe
    inputs = [fingerprint(recipe), fit.digest, recipe.nouns, [asdict(p) for p in recipe.personas]]
    return [Persona.parse(p) for p in store.cached("personas", inputs, make).facts["personas"]]
