import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.arrays import top_rows
from engine.steering import ladder
from engine.scoring.users import UserBatch
from engine.steering.baselines import Rerank
from engine.steering.calibrated import Calibrated


@pytest.fixture(scope="module")
def calibrated(film_bench):
    return Calibrated(UserBatch.of_users(film_bench.model, range(0, 671, 12)))


def dials_of(controller):
    return [controller.model.dial(name) for name in controller.model.dial_names]


def test_at_rest_the_list_is_the_models_best_prediction(calibrated):
    audience = calibrated.users
    predicted = audience.model.factors.fold_in(audience.histories) @ audience.model.factors.items.T
    predicted[audience.histories.owners, audience.histories.items] = -np.inf
    assert np.array_equal(calibrated.rank({}, 30), top_rows(predicted, 30))


@pytest.mark.parametrize("sign", [1, -1])
def test_every_notch_within_reach_counts_and_none_past_it(calibrated, sign):
    swaps = []
    for dial in dials_of(calibrated):
        lists = [calibrated.rank({dial: sign * notch}, 10) for notch in range(6)]
        for notch in range(1, 6):
            before, after = lists[notch - 1], lists[notch]
            gain = sign * (dial.known[after].mean(1) - dial.known[before].mean(1))
            within = calibrated.reach(dial, sign) >= notch
            assert (gain[within] > 0).all()
            assert np.array_equal(after[~within], before[~within])
            swaps += list(10 - (after[:, :, None] == before[:, None]).sum((1, 2))[within])
    assert 1 <= np.mean(swaps) <= 2
    assert np.mean(np.array(swaps) > 3) < 0.08


def test_it_drags_other_dials_far_less_than_a_rerank(calibrated):
    def drag(controller):
        dials = dials_of(controller)
        scores = np.stack([dial.known for dial in dials])
        slopes = np.array(
            [
                (
                    scores[:, controller.rank({d: 2}, 20)] - scores[:, controller.rank({d: -2}, 20)]
                ).mean((1, 2))
                for d in dials
            ]
        )
        return np.abs(slopes / np.diag(slopes)[:, None] - np.eye(len(dials))).mean()

    assert drag(calibrated) < 0.4 * drag(Rerank(calibrated.users))


def test_an_unknown_score_is_steered_by_its_estimate_and_not_as_zero(planted_bench):
    controller = Calibrated(UserBatch.of_users(planted_bench.model, range(60)))
    scary = planted_bench.model.dial("scary")
    up, down = (controller.rank({scary: notch}, 10) for notch in (4, -4))
    unknown_up, unknown_down = (rows[np.isnan(scary.known[rows])] for rows in (up, down))
    assert len(unknown_up) > 30
    assert scary.estimate[unknown_up].mean() > scary.estimate[unknown_down].mean() + 0.3


@given(seed=st.integers(0, 10**6), dose=st.floats(0, 50))
def test_no_item_outside_the_contenders_can_be_listed(seed, dose):
    random = np.random.default_rng(seed)
    taste, lift = -np.sort(random.standard_normal(2000)), random.random(2000) ** 4
    kept = ladder.contenders(lift)
    assert set(np.argsort(-(taste + dose * lift))[:20]) <= set(kept)
    assert len(kept) < 400


def test_the_pixar_household_gets_scarier_and_stays_itself(films):
    pixar, horror = (films.recommend(name, dials={"scary": 3}) for name in ("pixar", "horror"))
    assert pixar.steering == "calibrated"
    assert pixar.mean - pixar.mean_at_rest >= 0.15
    assert pixar.kept >= 4
    assert len({item.id for item in pixar.items} & {item.id for item in horror.items}) <= 2


def test_a_dial_with_no_room_says_so(films):
    result = films.recommend("horror", dials={"coming of age": -5})
    assert result.notes == ["Nothing less coming of age to offer."]
