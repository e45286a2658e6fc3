"""Steering another ranker's candidates."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import SteerError


@pytest.fixture(scope="module")
def pool(films):
    """A ranker of someone else's: popularity, with noise."""
    ids = [title.id for title in films.search("", 300)]
    return ids, np.linspace(3, -2, 300) + np.random.default_rng(0).normal(0, 0.2, 300)


def ids_of(result):
    return [item.id for item in result.items]


def test_at_rest_it_gives_their_order_and_their_scores(films, pool):
    ids, scores = pool
    result = films.rerank(np.array(ids[:40]), iter(scores[:40]), top=50)
    assert [(item.id, item.score) for item in result.items] == [
        (ids[at], scores[at]) for at in np.argsort(-scores[:40])
    ]
    assert ids_of(films.rerank(ids, [1] * 300)) == ids[:10]
    assert films.rerank([], [], dials={"scary": 1}).items == []


@given(scale=st.floats(1e-6, 1e6), shift=st.floats(-1e3, 1e3), notch=st.integers(-5, 5))
def test_no_scale_or_shift_changes_the_list(films, pool, scale, shift, notch):
    ids, scores = pool
    asked = {"dials": {"scary": notch, "funny": 2}, "hold": "violent"}
    moved = films.rerank(ids, (scores + shift) * scale, **asked)
    assert ids_of(moved) == ids_of(films.rerank(ids, scores, **asked))


@pytest.mark.parametrize("top", [3, 5, 10])
@pytest.mark.parametrize("shape", [lambda s: s, np.exp, lambda s: -np.exp(-s)], ids=range(3))
def test_each_press_counts_until_it_says_that_it_has_run_out(films, pool, top, shape):
    ids, scores = pool
    results = [films.rerank(ids, shape(scores), dials={"scary": n}, top=top) for n in range(6)]
    for before, after in pairwise(results):
        assert after.mean > before.mean or "Nothing more scary" in after.notes[-1]
        assert after.mean >= before.mean
        assert [i.score for i in after.items] == sorted(
            (i.score for i in after.items), reverse=True
        )
    assert not results[3].notes


def test_a_few_candidates_are_still_put_in_another_order(films):
    ids = [films.find(title).id for title in ("Toy Story", "Amélie", "Big", "The Shining")]
    assert ids[3] in ids_of(films.rerank(ids, [4, 3, 2, 1], dials={"scary": 5}))[:2]


def test_an_unknown_id_keeps_its_score_and_fails_a_limit(films, pool):
    ids, scores = ["new", *pool[0]], [9.0, *pool[1]]
    for notch in (-3, 3):
        result = films.rerank(ids, scores, dials={"scary": notch}, top=301)
        assert [item.score for item in result.items if item.id == "new"] == [9.0]
        assert "1 of the ids" in result.notes[0]
    limited = films.rerank(ids, scores, dials={"scary": 2}, where="age<=9")
    assert [item.facts["age"] <= 9 for item in limited.items] == [True] * 10


def test_a_hold_keeps_its_tag_still(films, pool):
    def drift(**hold):
        result = films.rerank(*pool, dials={"scary": 3}, watch="violent", **hold)
        return abs(result.mean - result.mean_at_rest)

    assert drift(hold="violent") < 0.04 < drift()


@pytest.mark.parametrize(
    ("ids", "scores", "told"),
    [
        (["1", 1], [2, 1], "“1” is given 2 times"),
        (["1", "2"], [1, float("nan")], "“2” is NaN"),
        (["1", "2"], [1, float("-inf")], "“2” is -inf"),
        (["1", "2"], [1], "2 ids and 1 scores"),
        (["1", "2"], ["a", "b"], "scores cannot be"),
        ([1.5], [1], "ids cannot be"),
    ],
)
def test_candidates_that_cannot_be_ranked(films, ids, scores, told):
    with pytest.raises(SteerError, match=told):
        films.rerank(ids, scores)
