"""What is graded on never reaches the model that is graded."""

from dataclasses import replace

import numpy as np
from numpy.testing import assert_array_equal

from engine.cache.build import Built
from engine.cache.stages import model_stage
from engine.cache.store import Store
from engine.data.dataset import Histories, TagScores
from engine.experiments import ranking
from engine.experiments.contest import CONTESTANTS
from engine.experiments.contest_hidden import hidden_items
from engine.experiments.context import ExperimentContext
from engine.experiments.pairs import opposed_pairs
from engine.experiments.run import Plan, run_report
from engine.model import als, holdout
from engine.steering.classic import Classic
from engine.ranking.bench import Workbench
from engine.ranking.query import Query

USERS = np.arange(6)


def pairs_of(histories):
    return set(zip(histories.owners.tolist(), histories.items.tolist(), strict=True))


def with_data(bench, home, **parts):
    """The same built factors over other data, with an empty cache."""
    data, fit = bench.built.data.changed(**parts), bench.built.fit
    model = replace(model_stage(Store(home), data, fit), pinned_dials=tuple(bench.model.reference_dials))
    return Workbench(Built(data, fit, model, bench.built.personas), home)


def every_list(model):
    return [ranking.swept(steering, model, USERS, (0, 2)) for steering in CONTESTANTS.values()]


def test_every_fit_of_a_report_leaves_out_one_splits_held_out_ratings(bench, tmp_path, monkeypatch):
    trained_on, train = [], als.train
    monkeypatch.setattr(als, "train", lambda h, *rest: trained_on.append(h) or train(h, *rest))
    plan = Plan(["E1", "E10", "E11"], samples={"E10": 5, "E11": 5})
    run_report(with_data(bench, tmp_path), plan)
    everything = pairs_of(bench.dataset.histories)
    held_out = [pairs_of(ExperimentContext(bench).split(n).held_out) for n in range(3)]
    assert len(trained_on) > 3 and all(held_out)
    assert all(everything - pairs_of(seen) in held_out for seen in trained_on)


def test_other_held_out_ratings_give_the_same_model_and_lists(bench, tmp_path, monkeypatch):
    holdout, parts = ExperimentContext(bench).holdout(), ExperimentContext(bench).split(0)
    n_items = parts.train.n_items
    unread = [np.setdiff1d(np.arange(n_items), parts.train.items_of(u))[:3] for u in range(70)]
    swapped = Histories.of([dict.fromkeys(rows.tolist(), 1.0) for rows in unread], n_items)
    whole = Histories.of(
        [dict.fromkeys([*parts.train.items_of(u), *unread[u]], 1.0) for u in range(70)], n_items
    )
    other_bench = with_data(bench, tmp_path, histories=whole)
    monkeypatch.setattr(ExperimentContext, "split", lambda *_: holdout.Split(parts.train, swapped))
    other = ExperimentContext(other_bench).holdout()

    assert pairs_of(other.held_out) != pairs_of(holdout.held_out)
    assert not pairs_of(holdout.held_out) & pairs_of(holdout.model.dataset.histories)
    assert_array_equal(other.model.factors.items, holdout.model.factors.items)
    assert_array_equal(other.model.space.counts, parts.train.item_counts)
    for ours, theirs in zip(every_list(holdout.model), every_list(other.model), strict=True):
        assert_array_equal(ours, theirs)


def test_other_hidden_scores_give_the_same_lists(bench, tmp_path):
    tags, hidden = bench.dataset.tags, hidden_items(bench.dataset.n_items, 0.4, seed=0)
    flipped = TagScores(tags.names, np.where(hidden, 1 - tags.scores, tags.scores))
    labs = ExperimentContext(bench), ExperimentContext(with_data(bench, tmp_path, tags=flipped))
    ours, theirs = (every_list(context.with_hidden_scores(context.holdout(), hidden)) for context in labs)
    assert (labs[0].holdout().model.dial("scary").known != flipped.scores[tags.row_of["scary"]]).any()
    for first, second in zip(ours, theirs, strict=True):
        assert_array_equal(first, second)


def test_the_report_ranks_as_the_explorer_does_in_blocks_of_any_size(bench, monkeypatch):
    monkeypatch.setattr(holdout, "CELLS_AT_ONCE", 4 * bench.dataset.n_items)
    lists = ranking.swept(Classic, bench.model, USERS)
    for user in USERS:
        query = Query(bench.user(bench.dataset.user_ids[user]), steering="classic", top=20)
        shown = bench.listing(query.turned(bench.model.reference_dials[1], 2))
        assert lists[1, -1, user].tolist() == shown.rows
        assert lists[1, ranking.REST, user].tolist() == shown.rest


def test_pairs_are_opposed_and_share_nobody(bench):
    pairs = opposed_pairs(bench.model, np.arange(70), most=12, seed=0)
    first, second = bench.model.space.centroids(bench.dataset.histories)[pairs]
    assert len(np.unique(pairs)) == 24
    assert ((first * second).sum(1) <= 0).all()
