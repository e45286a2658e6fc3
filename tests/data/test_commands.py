import json
import re

import pytest
import typer
from typer.testing import CliRunner

import engine
from engine.data import named
from engine.errors import SteerError
from steer_tui.cli import data_commands
from tests.data import samples
from tests.data.samples import RATINGS, contents, read, write

app = typer.Typer()
app.command()(data_commands.datasets)
app.command()(data_commands.init)


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_datasets_lists_size_terms_and_state(tmp_path):
    assert re.search(r"ml-25m .* 262 MB .*research.* not downloaded", run("datasets"))
    listed = json.loads(run("datasets", "--json", "--home", tmp_path))["datasets"]
    assert [(data["name"], data["downloaded"], data["built"]) for data in listed[:2]] == [
        ("films", True, False),
        ("goodbooks", False, False),
    ]


def test_datasets_knows_what_is_built(own, tmp_path, monkeypatch):
    tastes = [(user, 1 + (user % 12) + step) for user in range(60) for step in range(8)]
    write(own / "ratings.csv", "user,item", tastes)
    monkeypatch.setattr(named, "EMBEDDED", own)
    assert not engine.datasets(tmp_path)[0].built
    engine.load(home=tmp_path, options=engine.BuildOptions(factors=4, regularization=1))
    assert json.loads(run("datasets", "--json", "--home", tmp_path))["datasets"][0]["built"]


def test_init_writes_a_recipe_that_changes_nothing_and_whose_examples_hold(own, clean):
    assert f"Read {len(RATINGS)} ratings by 30 users of 19 items" in run("init", own)
    assert contents(read(own)) == clean
    recipe = own / "recipe.toml"
    recipe.write_text(re.sub(r"(?m)^# (\[|\w+ = )", r"\1", recipe.read_text()))
    assert samples.recipe_of(own).personas[0].title == "Family night"
    assert read(own).n_items == 19


def test_init_shows_the_columns_that_it_cannot_place(own, clean):
    write(own / "ratings.csv", "wer,item,rating", RATINGS)
    assert "has no user column" in run("init", own)
    recipe = own / "recipe.toml"
    assert "The columns of ratings.csv: wer, item, rating" in recipe.read_text()
    recipe.write_text(recipe.read_text().replace('# user = ""', 'user = "wer"', 1))
    assert contents(read(own)) == clean


def test_init_says_how_the_data_was_read(own):
    write(own / "ratings.csv", "user,item,Rating (1-5),[when]", [(*row, 9) for row in RATINGS])
    said = run("init", own)
    assert "rating = Rating (1-5)" in said
    assert "Passed over: ratings.csv, column [when]" in said


def test_init_keeps_a_familys_recipe(tmp_path):
    before = samples.recipe_of(samples.goodbooks(tmp_path))
    run("init", tmp_path)
    assert samples.recipe_of(tmp_path) == before


def test_init_overwrites_only_when_asked(own):
    samples.add_recipe(own, 'noun = "game"')
    with pytest.raises(SteerError, match="is there already"):
        run("init", own)
    run("init", own, "--force")
    assert samples.recipe_of(own).noun == "item"
