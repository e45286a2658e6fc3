import pytest

import engine


@pytest.fixture(scope="session")
def planted_model(planted_folder, home):
    return engine.load(planted_folder, home=home)
