"""Fits the built model again: on less of the data, or from another seed."""

from dataclasses import replace

from engine.cache.build import Built
from engine.cache.options import chosen_options
from engine.cache.stages import CachedStages, Data
from engine.cache.store import Store
from engine.data.dataset import Dataset, Histories
from engine.errors import SteerError
from engine.model.fit import Stages
from engine.model.model import Model
from engine.model.options import BuildOptions
from engine.progress import Progress


def stages_on(built: Built, dataset: Dataset, progress: Progress) -> Stages:
    """The steps of a fit. They are cached, unless the model has no home to write to."""
    if built.home is None:
        return Stages(dataset, built.model.recipe, progress)
    return CachedStages(Store(built.home, progress), Data.of(built.model.recipe, dataset))


def why_no_training(model: Model) -> str:
    trainer = model.factors.settings.trainer
    if trainer == "implicit":
        return ""
    return f"The factors come from elsewhere ({trainer}), so no rating can be held out."


def options_of(built: Built) -> BuildOptions:
    """What the build was asked for, which tells the settings that it chose from those given."""
    if built.home is None:
        return BuildOptions(seed=built.model.factors.settings.seed)
    return chosen_options(built.model.recipe, built.home)


def on_training_part(
    built: Built, train: Histories, set_aside: Histories | None, progress: Progress
) -> Built:
    """The whole build again, so that no setting, direction or dial has seen the other part."""
    dataset = built.model.dataset
    if len(train.items) == len(dataset.histories.items):
        return replace(
            built, model=replace(built.model, dataset=replace(dataset, set_aside=set_aside))
        )
    if reason := why_no_training(built.model):
        raise SteerError(reason, "Give --test a table of ratings that the data does not hold.")
    data = built.data.changed(histories=train, set_aside=set_aside)
    model = stages_on(built, data.dataset, progress).model(options_of(built))
    return replace(built, data=data, model=model)


def reseeded(built: Built, seed: int, progress: Progress) -> Built:
    """Trained from another seed. It keeps its settings and dials, so that tables line up."""
    model = built.model
    if why_no_training(model) or seed == model.factors.settings.seed:
        return built
    stages = stages_on(built, model.dataset, progress)
    trained = stages.steerable(stages.trained(replace(model.factors.settings, seed=seed)))
    again = replace(
        model,
        factors=trained.factors,
        directions=trained.directions,
        radius=trained.radius,
        fixed_dials=tuple(model.reference_dials),
    )
    return replace(built, model=again)
