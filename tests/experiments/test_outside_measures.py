"""Our recall and NDCG against scikit-learn's and implicit's, on the same lists."""

import numpy as np
import pytest
from implicit.evaluation import ranking_metrics_at_k
from numpy.testing import assert_allclose
from sklearn.metrics import ndcg_score, recall_score

from engine.arrays import NO_ITEM
from engine.data.dataset import Histories
from engine.experiments import measures

USERS, ITEMS = 60, 90


@pytest.fixture(scope="module")
def graded():
    """Top-20s, and from 1 to 30 wanted items each: fewer than a list holds, and more."""
    random = np.random.default_rng(0)
    lists = np.argsort(random.random((USERS, ITEMS)))[:, :20].astype(np.int32)
    wanted = (random.permutation(ITEMS)[: 1 + n % 30].tolist() for n in range(USERS))
    return lists, Histories.of((dict.fromkeys(rows, 5.0) for rows in wanted), ITEMS)


def by_implicit(lists, wanted, k):
    class Listed:
        def recommend(self, users, _, N):
            return lists[np.asarray(users), :N].copy(), None

    return ranking_metrics_at_k(Listed(), wanted.matrix() * 0, wanted.matrix(), k, False)


def test_both_agree_with_scikit_learn_user_by_user(graded):
    lists, wanted = graded
    truth, scores = wanted.matrix().toarray(), np.zeros((USERS, ITEMS))
    np.put_along_axis(scores, lists, np.arange(20, 0, -1), 1)
    theirs = [ndcg_score(truth[[n]], scores[[n]], k=10) for n in range(USERS)]
    assert_allclose(measures.ndcg(lists, wanted), theirs, atol=1e-12)
    assert_allclose(
        measures.recall(lists, wanted), recall_score(truth.T, scores.T > 0, average=None)
    )


def test_ndcg_agrees_with_implicit(graded):
    assert measures.ndcg(*graded).mean() == pytest.approx(by_implicit(*graded, 10)["ndcg"])


def test_implicits_precision_is_our_hits_pooled_over_users_and_capped_at_the_list(graded):
    lengths = graded[1].lengths
    pooled = (measures.recall(*graded) * lengths).sum() / np.minimum(lengths, 20).sum()
    assert pooled == pytest.approx(by_implicit(*graded, 20)["precision"])


def test_a_user_who_wants_nothing_is_left_out_and_padding_gains_nothing():
    wanted = Histories.of([{}, {2: 5.0}], 3)
    found = measures.ndcg(np.array([[0, 1, 2], [1, 2, NO_ITEM]]), wanted)
    assert_allclose(found, [np.nan, 1 / np.log2(3)])
