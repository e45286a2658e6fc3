"""Several seeds, and what a report with none of the new options keeps to."""

from dataclasses import replace

import numpy as np
import pytest

from engine.experiments.contenders import entries
from engine.experiments.report import from_json
from engine.experiments.run import Plan, run_report
from engine.model import als

CODES = ["E2", "E3", "E10"]


def test_each_seed_trains_the_model_and_the_spread_follows_from_their_figures(built, monkeypatch):
    seeds, train = [], als.train
    monkeypatch.setattr(als, "train", lambda h, s, *r: seeds.append(s.seed) or train(h, s, *r))
    report = run_report(replace(built, home=None), Plan(CODES, [0, 5, 9]))
    assert seeds == [0, 5, 5, 9, 9]  # on all of the ratings, unless built, and on the split

    alone = run_report(built, Plan(CODES))
    assert all(report.table(name) == table for name, table in alone.tables.items())
    # E3 takes every user here, so only the training can make it differ.
    slope = report.table("E3/steerability/seeds").records()[-1]["slope per σ"]
    assert slope.values[0] == alone.table("E3/steerability").records()[-1]["slope per σ"].mean
    assert len(set(slope.values)) == 3
    spread = np.mean(slope.values), np.std(slope.values, ddof=1)
    assert (slope.mean, slope.sd) == pytest.approx(spread)
    assert from_json(report.to_dict()).to_dict() == report.to_dict()


def test_asking_for_classic_adds_ndcg_and_changes_no_figure(built):
    plan = Plan(["E1", "E3", "E10", "E11"])
    plain = run_report(built, plan)
    asked = run_report(built, replace(plan, entries=entries(["classic"], [])))
    assert not any("NDCG@10" in table.to_dict() for table in plain.tables.values())
    for name, table in plain.tables.items():
        columns = asked.table(name).to_dict()
        assert ("NDCG@10" in columns) == ("recall@20" in columns)
        assert {key: columns[key] for key in table.to_dict()} == table.to_dict()
