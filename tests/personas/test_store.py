"""Saving is done against the file as it is now."""

import json
from dataclasses import replace

import pytest

import engine
from engine import Entry, ExampleDial, Persona, SteerError

ME = Persona("me", "Me", history=(Entry("20", 4.5),))
MINE = ExampleDial("mine", ("20",), ("21",))
KINDS = {
    "personas": (ME, ME.having_seen("30"), ME.not_wanting("31")),
    "dials": (MINE, replace(MINE, like=("30",)), replace(MINE, unlike=("31",))),
}


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def stores(planted_folder, kind):
    """As two programs would have them."""
    return [getattr(engine.library(planted_folder), kind) for _ in range(2)]


def test_a_file_that_changed_on_disk_is_not_replaced(stores, kind):
    (ours, theirs), (first, our_edit, their_edit) = stores, KINDS[kind]
    ours.save(first)
    theirs.save(their_edit, replacing=first)
    with pytest.raises(SteerError, match="has been changed on disk"):
        ours.save(our_edit, replacing=first)
    with pytest.raises(SteerError, match="is there already"):
        ours.save(our_edit)
    assert ours.load(first.name) == their_edit
    ours.save(our_edit, replacing=first, overwrite=True)
    assert theirs.load(first.name) == our_edit


def test_a_file_that_was_deleted_meanwhile_is_written_again(stores, kind):
    (ours, theirs), (first, edit, _) = stores, KINDS[kind]
    ours.save(first)
    theirs.delete(first.name)
    assert ours.get(first.name) is None
    ours.save(edit, replacing=first)
    assert theirs.load_all() == ([edit], [])


@pytest.mark.parametrize("text", ["{", '{"format": 1}', '{"format": 2}'])
def test_a_file_that_does_not_open_is_named_and_left(stores, kind, text):
    store, (first, edit, _) = stores[0], KINDS[kind]
    store.save(first)
    store.save(other := replace(first, name="spare"))
    store.path(first.name).write_text(text)
    with pytest.raises(SteerError, match=rf"{first.name}\.json"):
        store.save(edit, replacing=first)
    opened, failures = store.load_all()
    assert (opened, len(failures)) == ([other], 1)
    assert store.path(first.name).read_text() == text


@pytest.fixture
def edited(planted_folder):
    """Saves ME, changes fields of its file, and gives the store."""
    store = engine.library(planted_folder).personas

    def edit(**fields):
        store.save(ME)
        path = store.path("me")
        path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))
        return store

    return edit


def test_a_null_that_loses_nothing_is_read(edited):
    nulls = dict.fromkeys(["title", "about", "unwanted", "where", "watchlist", "titles", "data"])
    store = edited(**nulls, history=[{"id": 20, "stars": "4.5"}, {"id": "21"}])
    assert store.load("me") == Persona("me", "me", history=(Entry("20", 4.5), Entry("21")))


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"about": 3}, "about"),
        ({"title": ["Me"]}, "title"),
        ({"history": None}, "history"),
        ({"history": "20"}, "history"),
        ({"history": [None]}, "history[0]"),
        ({"history": [{"id": None}]}, "history[0].id"),
        ({"unwanted": [{"id": "1"}, {"id": "2", "stars": "many"}]}, "unwanted[1].stars"),
        ({"history": [{"id": "1", "stars": float("nan")}]}, "history[0].stars"),
        ({"where": [9]}, "where"),
        ({"shortlist": {}}, "shortlist"),
    ],
)
def test_a_mistyped_field_is_named_with_its_file_and_the_rest_open(edited, fields, named):
    store = edited(**fields)
    store.save(other := replace(ME, name="spare"))
    opened, (failure,) = store.load_all()
    assert opened == [other]
    assert f"me.json cannot be read: {named} cannot be" in failure.problem
