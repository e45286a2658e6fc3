import csv

import numpy as np
import pytest

from engine import SteerError
from engine.words import sentences
from tests import planted

PLOTS = [
    "A ghost terrifies a family in a haunted house.",
    "Two clowns bungle their way through a wedding.",
    "A widow grieves beside her lonely lighthouse.",
    "Knights ride into battle against a dragon.",
]


@pytest.fixture(autouse=True)
def no_sentence_model(tmp_path, monkeypatch):
    monkeypatch.setenv("STEER_TUI_WORDS_DIR", str(tmp_path / "words"))


@pytest.fixture(scope="session")
def fetched(home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STEER_TUI_WORDS_DIR", str(home.parent / "sentence-model"))
        try:
            return sentences.fetch_sentence_model().parent
        except SteerError as error:
            pytest.skip(error.problem)


@pytest.fixture
def sentence_model(fetched, no_sentence_model, monkeypatch):
    monkeypatch.setenv("STEER_TUI_WORDS_DIR", str(fetched))
    return fetched


@pytest.fixture(scope="session")
def plot_of():
    """Which of the plots each item of `described` has, by its id."""
    return {str(n): int(plot) for n, plot in enumerate(np.argmax(planted.traits(), 1))}


@pytest.fixture(scope="session")
def described(tmp_path_factory, plot_of):
    """Ratings and descriptions, and no tags. Every title names a thing of another plot."""
    recipe = "format = 1\n[model]\nfactors = 8\nregularization = 10\n"
    folder = planted.write(tmp_path_factory.mktemp("described") / "shop", recipe)
    (folder / "tags.csv").unlink()
    names = ["Dragon Island", "Ghost Beacon", "Wedding Bells", "Clown Tower"]
    rows = [(item, f"{names[plot]} {item}", PLOTS[plot]) for item, plot in plot_of.items()]
    with (folder / "items.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "title", "description"), *rows])
    return folder
