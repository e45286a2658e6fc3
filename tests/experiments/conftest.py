import pytest

from tests.experiments.world import World


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return World().build(tmp_path_factory.mktemp("bookshop"))
