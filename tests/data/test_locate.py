import json
import subprocess
import sys
from dataclasses import replace

import pytest

from engine.data.locate import fingerprint, locate
from engine.data.recipe import Embeddings
from engine.errors import SteerError
from tests.data import samples
from tests.data.samples import add_recipe, recipe_of


def test_locating_imports_nothing_heavy(tmp_path):
    script = (
        "import sys, pathlib; from engine.data.locate import locate, fingerprint;"
        "fingerprint(locate('films', pathlib.Path()));"
        "print(*{'duckdb', 'scipy', 'pooch', 'charset_normalizer', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_recipe_overrides_its_family(tmp_path):
    folder = samples.goodbooks(tmp_path / "books")
    (tmp_path / "mine.toml").write_text(
        'format = 1\ndata = "books"\npool = ["Scary"]\n[synonyms]\nscary = ["eerie"]\n'
        '[personas.me]\ntitles = ["Emma"]\n[model]\nfactors = 8\nregularization = 2\n'
        '[embeddings]\nitems = "items.npy"'
    )
    recipe, family = recipe_of(tmp_path / "mine.toml"), recipe_of(folder)
    assert (recipe.name, recipe.path, recipe.noun) == ("mine", folder, "book")
    assert (recipe.pool, recipe.factors, recipe.regularization) == (("scary",), 8, 2.0)
    assert recipe.synonyms == {**family.synonyms, "scary": ("eerie",)}
    assert recipe.personas[1:] == family.personas
    assert recipe.embeddings == Embeddings(tmp_path / "items.npy")
    assert locate(recipe.spec, tmp_path) == recipe


def test_a_recipe_can_start_from_a_named_data_set(tmp_path):
    add_recipe(tmp_path, 'data = "films"\nwatched = "sad"')
    recipe = recipe_of(tmp_path)
    assert recipe.watched == "sad"
    assert fingerprint(recipe) == fingerprint(locate("films", tmp_path))


def test_a_users_movies_are_not_taken_for_movielens(own):
    (own / "items.csv").rename(own / "movies.csv")
    assert recipe_of(own).source == "own"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "format = 1"),
        ("format = 2", "upgrade"),
        ("format = 1\npool = [", "is not TOML"),
        ("format = 1\npol = []", "Did you mean: pool"),
        ("format = 1\n[model]\nfactor = 3", "Did you mean: model.factors"),
        ('format = 1\npool = "scary"', "must be a list"),
        ("format = 1\nmin_item_ratings = true", "whole number"),
        ("format = 1\n[model]\nregularization = nan", "above 0"),
        ("format = 1\n[personas.me]", "personas.me.titles is missing"),
        ('format = 1\n[embeddings]\nusers = "u.npy"', "embeddings.items is missing"),
        ('format = 1\n[files]\nratings = "rating.csv"', "Did you mean: ratings.csv"),
        ('format = 1\ndata = "elsewhere"', "no data set, folder or file “elsewhere”"),
    ],
)
def test_recipes_are_strict(text, told, own):
    (own / "recipe.toml").write_text(text)
    with pytest.raises(SteerError) as caught:
        recipe_of(own)
    assert told in str(caught.value)


def test_what_is_no_data_set(own):
    for spec, told in (("flims", "films, goodbooks"), (own / "items.csv", "not a folder")):
        with pytest.raises(SteerError, match=told):
            locate(spec, own)


def test_the_fingerprint_follows_what_changes_the_data_and_nothing_else(own):
    recipe = recipe_of(own)
    before = fingerprint(recipe)
    assert json.loads(json.dumps(before)) == before
    add_recipe(own, 'pool = ["funny"]\nwatched = "funny"\n[model]\nfactors = 4')
    assert fingerprint(recipe_of(own)) == before
    for change in ({"min_item_ratings": 2}, {"synonyms": {"a": ("b",)}}, {"best_rating": 10}):
        assert fingerprint(replace(recipe, **change)) != before
    samples.write(own / "tags.csv", "item,tag", [])
    assert fingerprint(recipe) != before
