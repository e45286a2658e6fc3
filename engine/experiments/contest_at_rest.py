"""What predicts taste best with every dial at rest: the default, against the usual baselines.

Simple baselines are hard to beat once they are tuned (Dacrema, Cremonesi and Jannach 2019), so
plain EASE has its own λ, chosen within the training ratings.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.experiments import matching, measures
from engine.experiments.blocks import Part, number, table
from engine.experiments.contenders import BUILT_IN, CLASSIC, Contender
from engine.experiments.context import ExperimentContext, HoldoutModel
from engine.experiments.estimate import Estimate
from engine.experiments.phrases import counted
from engine.experiments.ranking import TOP, ranked
from engine.model.holdout import best_unseen, most_rated
from engine.scoring.scorers import DEFAULT_TASTE


def parts(context: ExperimentContext, holdout: HoldoutModel, users: Ints) -> Iterator[Part]:
    if holdout.lacking:
        return
    model, wanted = holdout.model, holdout.wanted(users)
    histories = model.dataset.histories
    stages = context.stages(histories)
    ease = stages.ease(stages.ease_settings(None, 0.0, model.factors.settings.seed))
    by_ease = best_unseen(
        lambda block: np.stack([ease.predict(block.items_of(n)) for n in range(len(block))]),
        histories.take(users),
        TOP,
    )
    plain = BUILT_IN["rerank"]  # at rest, it adds nothing to its taste
    by_factors = "ALS" if model.factors.settings.trainer != "outside" else "the factors"
    others: list[Contender] = [
        replace(plain, name=by_factors, taste="als"),
        CLASSIC,
        replace(plain, name=DEFAULT_TASTE),
        *(replace(plain, name=name, taste=own) for name, own in context.entries.tastes.items()),
    ]
    lists = {"most-rated": most_rated(histories, users, TOP), "plain EASE": by_ease}
    lists |= context.each(others, lambda one: ranked(one, model, users, [{}])[0], "At rest")
    results = {
        "recall@20": {name: measures.recall(each, wanted) for name, each in lists.items()},
        "NDCG@10": {name: measures.ndcg(each, wanted) for name, each in lists.items()},
    }
    yield from matching.winners("At rest", results, DEFAULT_TASTE)
    yield table(
        "rest",
        "At rest",
        f"For {counted(len(users), 'user')}, over all held-out {context.nouns}. Plain EASE uses "
        f"no tags, and λ = {ease.settings.regularization:g}, chosen within the training ratings. "
        f"The default taste is {DEFAULT_TASTE}.",
        ["taste", *(number(measure, 4) for measure in results)],
        [[name, *(Estimate.of(each[name]) for each in results.values())] for name in lists],
    )
    title = "At rest: paired differences"
    yield matching.paired_table("rest/paired", title, results, DEFAULT_TASTE, "taste")
