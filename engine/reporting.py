"""The way in to the experiments."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path

from engine.checks import check_type, texts
from engine.experiments.judgements import read_judgements
from engine.experiments.report import Report
from engine.experiments.run import Plan, known_experiments, run_report
from engine.loading import load
from engine.progress import Progress, silent
from engine.recommender import Recommender


def report(
    model: Recommender | str | Path,
    *,
    only: str | Iterable[str] = (),
    seed: int = 0,
    sample: int | None = None,
    samples: Mapping[str, int] | None = None,
    judgements: str | Path | None = None,
    home: str | Path | None = None,
    progress: Progress = silent,
) -> Report:
    """Runs the experiments, or `only` some, on a model or on data that it loads from `home`.

    `sample` is how many users each measures, unless `samples` has a number for its code.
    """
    check_type("model", model, Recommender | str | PathLike)
    check_type("seed", seed, int)
    check_type("sample", sample, int | None)
    check_type("samples", samples, Mapping | None)
    check_type("judgements", judgements, str | PathLike | None)
    check_type("home", home, str | PathLike | None)
    check_type("progress", progress, Callable)
    texts("samples", list(samples or ()))
    sampling = [code for code, experiment in known_experiments().items() if experiment.sample]
    sizes = {**({} if sample is None else dict.fromkeys(sampling, sample)), **(samples or {})}
    for code, size in sizes.items():
        check_type(f"samples[{code!r}]", size, int)
    judged = read_judgements(Path(judgements).expanduser()) if judgements else []
    plan = Plan(texts("only", only), seed, sizes, judged)  # a slip here costs no training
    if not isinstance(model, Recommender):
        model = load(model, home=home, progress=progress)
    return run_report(model._built, plan, progress)
