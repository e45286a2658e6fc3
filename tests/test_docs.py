"""The docs keep up with the code."""

import re
from pathlib import Path

import pytest

from steer_tui.explorer.actions import ACTIONS
from steer_tui.explorer.session.session import OWN_VERBS
from steer_tui.explorer.session.verbs import VERBS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_table_of_keys_is_the_table_of_actions():
    page = (ROOT / "docs" / "explorer.md").read_text("utf-8")
    for action in ACTIONS.values():
        keys = " ".join(f"`{key}`" for key in action.keys.split())
        assert f"| {keys} | {action.title} | `{action.name}` |" in page


def test_every_script_action_is_documented():
    page = (ROOT / "docs" / "recording.md").read_text("utf-8")
    assert set(re.findall(r"`([a-z-]+)[ `]", page)) >= {*VERBS, *OWN_VERBS}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
