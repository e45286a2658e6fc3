"""Runs the stages in order: recipe → data → settings → factors → directions → personas."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from engine.cache import spark_stages, stages
from engine.cache.stages import Data, Fit
from engine.cache.store import Store, Stored
from engine.cache.wishes import Wishes as Wishes
from engine.cache.wishes import last_wishes, remember
from engine.data.dataset import Dataset
from engine.data.locate import fingerprint
from engine.data.recipe import Embeddings, Recipe
from engine.errors import SteerError
from engine.model.als import most_factors
from engine.model.factors import Settings
from engine.model.model import Model
from engine.personas.persona import Persona
from engine.progress import Progress, silent
from engine.spark.session import Cluster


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
    last = last_wishes(store, recipe)
    wishes = wishes or last or Wishes()
    if recipe.embeddings:
        data, fit = _from_outside(store, recipe, recipe.embeddings, wishes)
    elif wishes.trainer == "spark":
        data, fit = _on_spark(store, recipe, wishes)
    else:
        data = stages.data_stage(store, recipe)
        fit = stages.training_stage(store, data, _settings(store, data, wishes))
    model = stages.model_stage(store, data, fit)
    _ = model.dial_names  # a model with nothing to steer by fails here, not at first use
    built = Built(data, fit, model, _personas_stage(store, model, fit))
    if wishes != last:
        remember(store, recipe, wishes)
    return built


def open_dataset(recipe: Recipe, home: Path, progress: Progress = silent) -> Dataset:
    """The data alone, with no training."""
    store = Store(home, progress)
    wishes = last_wishes(store, recipe) or Wishes()
    if wishes.trainer != "spark":
        return stages.data_stage(store, recipe).dataset
    with Cluster(wishes.spark_master, progress) as cluster:
        return spark_stages.sampled_data_stage(store, recipe, cluster).dataset


def is_built(recipe: Recipe, home: Path) -> bool:
    store = Store(home)
    if (wishes := last_wishes(store, recipe)) is None:
        return False
    stage = stages.SAMPLED_DATA if wishes.trainer == "spark" else stages.DATA
    return store.path(stage, fingerprint(recipe)).exists()


def _from_outside(
    store: Store, recipe: Recipe, source: Embeddings, wishes: Wishes
) -> tuple[Data, Fit]:
    if wishes.ask_for_training:
        raise SteerError(
            f"{recipe.name} takes its factors from {source.items}, so nothing is trained.",
            "Leave out --factors, --select and --trainer, or remove [embeddings] from the recipe.",
        )
    source = replace(source, regularization=wishes.regularization or source.regularization)
    data = stages.data_stage(store, recipe)
    return data, stages.outside_stage(store, data, source, wishes.seed)


def _on_spark(store: Store, recipe: Recipe, wishes: Wishes) -> tuple[Data, Fit]:
    """Settings are chosen as for `implicit`, on the sample, and then put in Spark's terms."""
    with Cluster(wishes.spark_master, store.progress) as cluster:
        data = spark_stages.sampled_data_stage(store, recipe, cluster)
        k, penalty = wishes.factors, wishes.regularization
        if k is None or penalty is None:
            flat = _settings(store, data, replace(wishes, regularization=None))
            k = k or min(flat.factors, spark_stages.MOST_DEFAULT_FACTORS)
            penalty = penalty or spark_stages.penalty_like(flat.regularization, data.dataset)
        settings = Settings(k, penalty, wishes.seed, penalty_per_rating=True, trainer="spark")
        return data, spark_stages.spark_training_stage(store, data, settings, cluster)


def _settings(store: Store, data: Data, wishes: Wishes) -> Settings:
    factors, regularization = wishes.factors, wishes.regularization
    if not wishes.select:
        recipe = data.recipe
        # A family's recipe also serves small cuts of its data, for which its k is far too large.
        if recipe.factors is None or recipe.factors <= most_factors(data.dataset.histories):
            factors = factors or recipe.factors
            regularization = regularization or recipe.regularization
    return stages.settings_stage(store, data, factors, regularization, wishes.seed)


def _personas_stage(store: Store, model: Model, fit: Fit) -> list[Persona]:
    def make() -> Stored:
        from engine.personas.builtin import built_in_personas

        return Stored({"personas": [asdict(persona) for persona in built_in_personas(model)]}, {})

    recipe = model.recipe
    inputs = [fingerprint(recipe), fit.digest, recipe.nouns, [asdict(p) for p in recipe.personas]]
    return [Persona.parse(p) for p in store.cached("personas", inputs, make).facts["personas"]]
