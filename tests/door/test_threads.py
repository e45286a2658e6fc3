"""One Recommender, shared as a server would share it."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import engine
from tests.planted import TRAITS

CALLS, THREADS = 480, 16


@pytest.fixture
def restless_threads():
    """Python switches threads as often as it can, so that a narrow race is lost too."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def test_threads_get_the_lists_that_serial_calls_do(planted_folder, restless_threads):
    serial, shared = engine.load(planted_folder), engine.load(planted_folder)
    chance = random.Random(0)
    calls = [
        {
            "user": chance.choice(serial.user_ids[:40]),
            "dials": {d: chance.choice([-2, 1, 3]) for d in chance.sample(TRAITS, n % 3)},
            "steering": chance.choice(["calibrated", "classic", "rerank", "filter"]),
        }
        for n in range(CALLS)
    ]
    with ThreadPoolExecutor(THREADS) as threads:
        found = list(threads.map(lambda call: shared.recommend(**call), calls))
    wrong = [c for c, result in zip(calls, found, strict=True) if result != serial.recommend(**c)]
    assert not wrong
