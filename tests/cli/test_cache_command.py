"""Clearing the cache frees room, and changes no model."""

import shutil

import pytest

from tests import planted
from tests.cli.running import run, run_json


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("STEER_TUI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def folder(tmp_path, own_home):
    """Built twice, so that the first build's stages are old."""
    recipe = planted.RECIPE.replace("[model]", "[model]\nease_regularization = 100\ntag_weight = 9")
    folder = planted.write(tmp_path / "data", recipe)
    assert run("build", "--data", folder).exit_code == 0
    assert run("build", "--data", folder, "--factors", 6).exit_code == 0
    return folder


def recommended(folder):
    return run("recommend", "--data", folder, "--persona", "reader", "--steering", "classic")


def on_disk(home):
    return sum(path.stat().st_size for path in home.glob("cache/*.npz"))


def test_a_builds_options_outlive_the_cache(folder, own_home):
    before = recommended(folder).stdout
    shutil.rmtree(own_home / "cache")
    after = recommended(folder)
    assert "Learning taste (k = 6)" in after.stderr
    assert after.stdout == before


def test_it_shows_the_sizes_and_deletes_nothing(folder, own_home):
    size, text = on_disk(own_home), run("cache").stdout
    assert all(words in text for words in (str(folder), "old stages", "cache --clear"))
    usage = run_json("cache")
    assert (usage["folder"], usage["freed"]) == (str(own_home / "cache"), 0)
    assert usage["total"] == size == usage["in_use"][str(folder)] + usage["old"]
    assert 0 < usage["old"] < size


def test_clear_deletes_only_what_no_latest_build_uses(folder, own_home):
    before, usage = recommended(folder).stdout, run_json("cache")
    cleared = run_json("cache", "--clear")
    assert (cleared["freed"], cleared["old"]) == (usage["old"], 0)
    assert on_disk(own_home) == usage["total"] - usage["old"]
    after = recommended(folder)
    assert (after.stdout, after.stderr) == (before, "")


def test_clear_all_deletes_every_stage_and_nothing_else(folder, own_home):
    (own_home / "cache" / "notes.txt").write_text("mine")
    before = recommended(folder).stdout
    assert run("cache", "--clear", "--all").stdout.startswith("Freed")
    assert on_disk(own_home) == run_json("cache")["total"] == 0
    assert (own_home / "cache" / "notes.txt").exists()
    assert recommended(folder).stdout == before


def test_a_home_with_no_cache_yet(own_home):
    usage = run_json("cache", "--clear", "--all")
    assert (usage["in_use"], usage["total"], usage["freed"]) == ({}, 0, 0)
    assert not own_home.exists()
