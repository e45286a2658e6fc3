"""Saving is done against the file as it is now."""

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
