"""Matching and grading in E12, on lists written out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.data.dataset import Histories
from engine.experiments import contest_frontier, matching
from engine.experiments.blocks import Finding
from engine.experiments.contest import Run, Setting, cross_talk, leaders
from engine.experiments.contest_cross_talk import ratios
from engine.experiments.contest_fit import history_centres, newcomer_fit

SCORES = np.array([[0.0, 0.2, 0.4, 1.0]])
HIDDEN = np.array([False, True, True, False])


def run(*lists):
    """One dial and one user, who wants item 0, at notches 0, 1, 2…"""
    wanted = Histories.of([{0: 5.0}], 4)
    return Run(list(range(len(lists))), np.array(lists)[None, :, None], SCORES, wanted)


STEADY = run([0, 1], [0, 2], [2, 3])  # means 0.1, 0.2, 0.7


def test_response_and_costs():
    assert_allclose(STEADY.response.ravel(), [0, 0.1, 0.6])
    assert_allclose(STEADY.kept.ravel(), [1, 0.5, 0])
    assert_allclose(STEADY.recall.ravel(), [1, 1, 0])


def test_a_target_between_two_notches_is_a_mix_of_them():
    setting = STEADY.reaching(STEADY.response, 0.2)
    assert setting.notch == pytest.approx(1.2)
    assert_allclose(STEADY.between(STEADY.response, setting), [[0.2]])
    assert_allclose(STEADY.between(STEADY.kept, setting), [[0.4]])


def test_the_target_comes_down_to_what_every_controller_reaches():
    target, settings = matching.at_equal_response({"a": STEADY, "b": run([0, 1], [0, 2])})
    assert target == pytest.approx(0.1)
    assert [setting.notch for setting in settings.values()] == pytest.approx([1, 1])


def test_nothing_is_matched_with_a_controller_that_cannot_move():
    assert matching.at_equal_response({"a": STEADY, "b": run([0, 1], [1, 0])})[1] == {}


def test_the_hidden_response_gives_no_credit_for_known_scores():
    whole_notch = Setting((0, 1), 1.0)
    assert_allclose(STEADY.hidden_response(HIDDEN, whole_notch), [0.2])
    by_table = run([0, 1], [3, 1])
    assert by_table.response.max() == pytest.approx(0.5)
    assert_allclose(by_table.hidden_response(HIDDEN, whole_notch), [0])


def test_a_press_that_changes_nothing_or_goes_back_is_dead():
    assert_allclose(run([0, 1], [0, 1], [2, 3], [1, 3], [2, 3]).dead_presses, [[0.5]])


def test_cross_talk_reads_tags_down_and_dials_across():
    moves = np.array([[0.10, 0.01], [0.02, 0.04]])[..., None].repeat(5, -1)
    found = cross_talk(moves, seed=0)
    assert (found.mean, found.se) == pytest.approx((0.25, 0))


def test_a_tie_is_judged_user_by_user():
    users = np.arange(8.0)  # they differ far more than the controllers do
    values = {"behind": users - 0.01, "best": users, "level": users + np.tile([1, -1.1], 4)}
    assert leaders({name: each[None] for name, each in values.items()}) == ["best", "level"]


def test_the_frontier_ends_where_the_weakest_does_and_its_area_is_worked_out_by_hand():
    early, late = run([0, 1], [1, 2]), run([0, 1], [0, 2], [1, 2], [2, 3])
    parts = contest_frontier.parts("k", "T", {"calibrated": early, "late": late})
    frontier = next(part for part in parts if getattr(part, "key", "") == "k/frontier").to_dict()
    assert frontier["largest response"] == pytest.approx([0.2, 0.6])
    # Recall falls from 1 to 0 over the whole 0.2, or over its second half.
    assert frontier["area"] == pytest.approx([0.1, 0.15])
    assert frontier["mean recall@20"] == pytest.approx([0.5, 0.75])


def test_intent_recall_counts_only_the_wanted_titles_that_have_the_tag():
    assert np.isnan(STEADY.intent_recall).all()
    both = replace(STEADY, wanted=Histories.of([{0: 5.0, 3: 5.0}], 4))
    assert_allclose(both.intent_recall.ravel(), [0, 0, 1])


def test_fit_to_taste_is_that_of_the_newcomers_alone():
    labels = np.array([[1.0, 0], [1, 0], [0.6, 0.8], [0, 1]])
    centres = history_centres(Histories.of([{0: 5.0}], 4), labels)
    assert_allclose(newcomer_fit(STEADY, Setting((0, 1), 0.5), labels, centres), [0.6])
    assert_allclose(newcomer_fit(STEADY, Setting((1, 2), 0.5), labels, centres), [1.2 / 3])


def test_cross_talk_over_the_pool_is_relative_to_each_dials_own_move():
    moves = np.array([[0.10, 0.01], [0.02, 0.04], [-0.05, 0.08]])
    assert_allclose(ratios(moves), [[np.nan, 0.25], [0.2, np.nan], [0.5, 2]])


def test_a_default_that_is_beaten_is_said_to_be():
    users = np.arange(8.0)[None]
    [lost] = matching.winners("Here", {"recall": {"calibrated": users, "rerank": users + 0.1}})
    assert lost == Finding(
        "Here, rerank wins on recall (3.600). The default is beaten on recall (3.500).", False
    )
    [won] = matching.winners("Here", {"recall": {"calibrated": users, "rerank": users - 0.1}})
    assert won == Finding("Here, calibrated wins on recall (3.500).", True)
