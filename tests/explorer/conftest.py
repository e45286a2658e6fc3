import gc

import pytest

import engine


@pytest.fixture(scope="session")
def planted_model(planted_folder, home):
    return engine.load(planted_folder, home=home)


@pytest.fixture(scope="module", autouse=True)
def _models_left_out_of_collection(films):
    """Each app leaves much garbage, and each collection would walk every model and library."""
    gc.freeze()
    yield
    gc.unfreeze()
