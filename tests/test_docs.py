"""The docs keep up with the code."""

import re
from pathlib import Path

import pytest

import engine
from steer_tui.cli.main import app
from steer_tui.explorer.screen import ALL_BINDINGS
from steer_tui.script import grammar

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_table_of_keys_is_the_table_of_actions():
    page = (ROOT / "docs" / "explorer.md").read_text("utf-8")
    for name, binding in ALL_BINDINGS.items():
        keys = " ".join(f"`{key}`" for key in binding.key.split(","))
        assert f"| {keys} | {binding.description} | `{name}` |" in page


def test_every_command_and_public_name_is_documented():
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    named = set(re.findall(r"`(?:engine\.|model\.)?(\w+)", page))
    methods = {name for name in dir(engine.Recommender) if not name.startswith("_")}
    commands = {command.name for command in app.registered_commands}
    assert {*engine.__all__, *methods, *commands} - named == set()


def test_every_page_is_in_the_readme():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_script_action_is_documented():
    page = (ROOT / "docs" / "recording.md").read_text("utf-8")
    assert set(re.findall(r"`([a-z-]+)[ `]", page)) >= {
        *grammar._VERB_OF.values(),
        *grammar._READERS,
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
