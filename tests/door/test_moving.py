"""A folder of one's own data can move, and what was made for it follows."""

import shutil
from dataclasses import replace

import pytest

import engine
from engine import BuildOptions, Entry, ExampleDial, Persona
from tests import planted
from tests.cli.running import run, run_json

ME = Persona("me", "Me", history=(Entry("150"), Entry("151")))
MINE = ExampleDial("mine", ("100", "101"), ("110",))
RECIPE = "format = 1\n[model]\nfactors = 8\nregularization = 10\n"
RECIPE += "ease_regularization = 100\ntag_weight = 10\n"


@pytest.fixture
def folder(tmp_path):
    folder = planted.write(tmp_path / "shop", RECIPE)
    library = engine.load(folder, options=BuildOptions(factors=6)).library
    library.personas.save(ME)
    library.dials.save(MINE)
    return folder


def found(folder):
    model = engine.load(folder)
    factors = model.training["factors"].partition("k = ")[2][0]
    return model.library.personas.load_all()[0], model.library.dials.load_all()[0], int(factors)


def test_all_is_found_again_after_each_move(folder, tmp_path):
    words = ("recommend", "--persona", "me", "--dial", "mine=2")
    before = run_json(*words)["items"]
    for name in ("renamed", "renamed again"):
        folder = folder.rename(tmp_path / name)
        assert found(folder) == ([ME], [MINE], 6)
    assert run_json(*words, "--data", folder)["items"] == before
    lost = run(*words)
    assert lost.exit_code == 2
    assert "Give its new place with --data" in lost.stderr


def test_saving_after_a_move_leaves_one_file_that_knows_the_new_place(folder, tmp_path):
    folder = folder.rename(tmp_path / "renamed")
    personas = engine.library(folder).personas
    personas.save(edited := ME.having_seen("20"), replacing=ME)
    assert list((tmp_path / "user").glob("personas/*/*.json")) == [personas.path("me")]
    assert (personas.load("me"), engine.data_of_persona("me")) == (edited, str(folder))


def test_another_catalogue_with_the_same_ids_and_file_sizes_takes_nothing(folder, tmp_path):
    engine.library(folder).personas.save(empty := replace(ME, name="empty", history=()))
    moved = folder.rename(tmp_path / "renamed")
    other = shutil.copytree(moved, tmp_path / "other")
    items = other / "items.csv"
    items.write_bytes(items.read_bytes().replace(b"Book", b"Game"))
    assert found(other) == ([], [], 8)
    assert found(moved) == ([empty, ME], [MINE], 6)


def test_a_copy_takes_nothing_from_a_folder_that_is_still_there(folder, tmp_path):
    assert found(shutil.copytree(folder, tmp_path / "copy")) == ([], [], 8)
    assert found(folder) == ([ME], [MINE], 6)
