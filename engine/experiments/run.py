"""Finds the experiments, runs those asked for, and gathers what they yield into a Report."""

import importlib
import pkgutil
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine import experiments
from engine.cache.build import Built
from engine.data.text import clean
from engine.errors import SteerError, unknown
from engine.experiments.blocks import Finding
from engine.experiments.context import Experiment, ExperimentContext, Skip
from engine.experiments.judgements import Judgement
from engine.experiments.report import Report, Section, Setup
from engine.model.model import Model
from engine.progress import Progress, silent
from engine.version import __version__

FEWEST_SAMPLED = 2


def known_experiments() -> dict[str, Experiment]:
    """By code, in the order of their modules' names."""
    names = sorted(module.name for module in pkgutil.iter_modules(experiments.__path__))
    found = [
        importlib.import_module(f"{experiments.__name__}.{name}").EXPERIMENT
        for name in names
        if re.match(r"e\d", name)
    ]
    return {experiment.code: experiment for experiment in found}


@dataclass(frozen=True)
class Plan:
    """What to run. It is checked when made, so that a slip costs no training."""

    only: Sequence[str] = ()  # codes; none means all
    seed: int = 0
    samples: Mapping[str, int] = field(default_factory=dict)  # by code
    judgements: Sequence[Judgement] = ()

    def __post_init__(self) -> None:
        known = known_experiments()
        for code in (*self.only, *self.samples):
            if code not in known:
                problem = unknown("experiment", clean(code), known).problem
                raise SteerError(problem, f"Choose from: {', '.join(known)}.")
        for code, size in self.samples.items():
            if not known[code].sample:
                raise SteerError(f"{code} takes no sample of users.", "Leave it out of --sample.")
            if size < FEWEST_SAMPLED:
                raise SteerError(
                    f"A sample of {size} is too small for an error to be given.",
                    f"Use {FEWEST_SAMPLED} or more.",
                )
        if not 0 <= self.seed < 2**31:
            raise SteerError(f"A seed of {self.seed} is out of range.", "Use 0 to 2,147,483,647.")


def run_report(built: Built, plan: Plan, progress: Progress = silent) -> Report:
    from threadpoolctl import threadpool_limits

    context = ExperimentContext(built, plan.seed, judgements=plan.judgements)
    sections, timings = {}, {}
    for code, experiment in known_experiments().items():
        if not plan.only or code in plan.only:
            started = time.perf_counter()
            size = plan.samples.get(code, experiment.sample)
            # The products are many and small: more threads only wait on each other.
            with threadpool_limits(1, "blas"):
                sections[code] = _run(experiment, replace(context, size=size), progress)
            timings[code] = round(time.perf_counter() - started, 2)
    model = built.model
    return Report(model.recipe.name, __version__, plan.seed, _setup(model), sections, timings)


def _run(experiment: Experiment, context: ExperimentContext, progress: Progress) -> Section:
    def labelled(step: str, done: float | None) -> None:
        progress(f"{experiment.code} {step}", done)

    labelled(experiment.title, None)
    section = Section(experiment.title, experiment.question)
    try:
        parts = list(experiment.run(replace(context, progress=labelled)))
    except Skip as reason:
        return replace(section, skipped=str(reason))
    findings = [part for part in parts if isinstance(part, Finding)]
    return replace(
        section,
        findings=findings or [Finding("Too little is known here to draw a conclusion.")],
        blocks=[part for part in parts if not isinstance(part, Finding)],
    )


def _setup(model: Model) -> Setup:
    dataset, recipe, settings = model.dataset, model.recipe, model.factors.settings
    return Setup(
        noun=recipe.noun,
        ratings=dataset.n_ratings,
        users=dataset.n_users,
        items=dataset.n_items,
        tags=len(dataset.tags.names),
        scores_from=recipe.scores_from,
        credit=recipe.credit,
        dials=model.reference_dials,
        trainer=settings.trainer,
        factors=settings.factors,
        regularization=settings.regularization,
        model_seed=settings.seed,
    )
