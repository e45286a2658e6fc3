import json

import pytest
from typer.testing import CliRunner

from steer_tui.cli.main import app

RATINGS = """Date,Name,Year,Letterboxd URI,Rating
,Toy Story,1995,,5
,The Matrix,1999,,1
,Oppenheimer,2023,,4
"""


@pytest.fixture
def run(tmp_path):
    def invoke(text, *options, name="me", file="ratings.csv"):
        (tmp_path / file).write_text(text)
        return CliRunner().invoke(app, ["import", str(tmp_path / file), "--name", name, *options])

    return invoke


@pytest.fixture
def saved(films):
    return films.library.personas


def test_json_alone_is_on_stdout(run):
    account = json.loads(run(RATINGS, "--json").stdout)
    assert [(row["id"], row["rating"]) for row in account["matched"]] == [("1", 5), ("2571", 1)]
    assert [row["title"] for row in account["unmatched"]] == ["Oppenheimer"]


def test_the_persona_is_ready_to_recommend_for(run):
    assert "steer-tui --persona me" in run(RATINGS, name=" Me ").stdout
    listed = CliRunner().invoke(app, ["recommend", "--persona", "me", "--top", "500", "--json"])
    ids = {item["id"] for item in json.loads(listed.stdout)["items"]}
    assert "3114" in ids  # Toy Story 2
    assert ids.isdisjoint({"1", "2571"})


def test_a_persona_is_replaced_only_when_asked(run, saved):
    run(RATINGS)
    first = saved.load("me")
    refused = run("Fargo (1996)")
    assert (refused.exit_code, saved.load("me")) == (2, first)
    assert "--overwrite" in refused.stderr
    assert run("Fargo (1996)", "--overwrite").exit_code == 0
    assert [entry.id for entry in saved.load("me").history] == ["608"]


@pytest.mark.parametrize(
    ("text", "file", "exit_code", "said"),
    [
        ("Title,Authors,Read Status\nDune,Frank Herbert,read", "a.csv", 2, "--data goodbooks"),
        ("a,b,c\n1,2,3", "a.csv", 2, "no header"),
        (RATINGS, "watchlist.csv", 0, "Nothing was saved"),
    ],
    ids=["books", "unknown", "watchlist"],
)
def test_an_import_that_gives_nothing_changes_nothing(run, saved, text, file, exit_code, said):
    run(RATINGS)
    first = saved.load("me")
    result = run(text, "--overwrite", file=file)
    assert (result.exit_code, saved.load("me")) == (exit_code, first)
    assert said in result.output


def test_a_built_in_name_is_refused(run, saved):
    result = run(RATINGS, "--overwrite", name="Pixar")
    assert (result.exit_code, saved.names()) == (2, [])
    assert "built-in" in result.stderr
