import pytest

from engine.ranking.bench import Workbench
from tests.experiments.world import World


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bookshop")
    return Workbench.load(World().write(folder / "shop"), folder / "home")
