"""Slow answers come from a worker, and keys that are typed ahead keep their order."""

import re
from threading import Event

import pytest

from engine import Ranker
from tests.explorer.driving import exploring

WORKING = "Working it out…"


@pytest.fixture
def gate(monkeypatch):
    """Keeps the slow answers back for as long as it is clear."""
    opened = Event()

    def behind(method):
        def gated(*args, **kwargs):
            assert opened.wait(20), "the screen's own thread is waiting for the answer"
            return method(*args, **kwargs)

        return gated

    for name in ("slopes", "why_not"):
        monkeypatch.setattr(Ranker, name, behind(getattr(Ranker, name)))
    yield opened
    opened.set()


async def test_keys_work_while_a_card_is_on_its_way(films, gate):
    async with exploring(films) as me:
        await me.pilot.press("i")
        assert WORKING in me.text
        await me.pilot.press("escape", "right")
        assert me.notch("scary") == 1
        assert me.app.answers.busy
        gate.set()
        await me.press("i")
        assert "What a notch moves" in me.text


async def test_a_late_card_is_not_shown_for_another_dial(films, monkeypatch):
    first, second = films.panel("pixar")[:2]
    gates, slopes = {first: Event(), second: Event()}, Ranker.slopes
    asked = []

    def gated(ranker, dial):
        asked.append(dial)
        assert gates[dial].wait(20)
        return slopes(ranker, dial)

    monkeypatch.setattr(Ranker, "slopes", gated)
    async with exploring(films) as me:
        await me.pilot.press("i", "down")
        gates[first].set()
        await me.until(lambda: asked == [first, second])
        assert WORKING in me.text
        gates[second].set()
        await me.settle()
        assert films.dial_ends(second)[0][0].title[:10] in me.text


async def test_a_late_why_not_is_not_shown_for_another_persona(films, gate):
    sought = films.recommend("horror").items[2]
    async with exploring(films) as me:
        await me.type(f"n{sought.title}\n")
        await me.until(lambda: WORKING in me.text)
        await me.pilot.press("p")
        gate.set()
        await me.settle()
        assert "It ranks 3 for Horror devotee." in me.text


async def test_the_plot_beside_two_turned_dials_arrives(films):
    async with exploring(films) as me:
        await me.press("down", "right", "down", "right", "up", "up")
        assert re.search("scary −5 ([▁-█] ){11}", me.text)


async def test_a_burst_of_keys_through_several_dialogs_keeps_its_order(films):
    async with exploring(films) as me:
        await me.type("sohorror\nllahorror\nlCone two\nnsixth sen\n\x1bNaalien 1979\nSme\nN\x1b")
        await me.settle()
        state = me.app.state
        assert state.query.dials == {"scary": 2, "horror": 1}
        assert (state.caption, state.sought, state.view) == ("one two", "2762", "main")
        assert films.library.personas.load("me").item_ids == ["1214"]


async def test_keys_that_arrive_as_a_dialog_opens_do_not_overtake_earlier_ones(films):
    text = "abcdefghijklmnopqrstuvwxyz0123456789" * 3
    async with exploring(films) as me:
        await me.type(f"C{text}\n", trickle=True)
        await me.settle()
        assert me.app.state.caption == text
