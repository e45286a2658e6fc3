import pytest

import engine


@pytest.fixture(scope="session")
def shop(planted_build):
    return engine.Recommender(planted_build)
