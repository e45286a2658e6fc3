"""Hundreds of seeded keys, clicks and resizes: no crash, and the recording replays the same."""

import random

import pytest
from textual import events

from engine.personas.store import saved_personas
from engine.personas.persona import Entry, Persona
from steer_tui.explorer.actions import ACTIONS
from steer_tui.recording.script import read_script
from steer_tui.recording.timeline import rehearse
from tests.explorer.driving import exploring

# Left out: those that end the run or the recording, and the one that could start a download.
KEYS = [
    action.keys.split()[0]
    for name, action in ACTIONS.items()
    if name not in ("quit", "record", "switch-data", "palette")
] + ["up", "down", "left", "right", "right", "enter", "escape"] * 3
IN_DIALOGS = ["enter", "enter", "enter", "down", "escape", "b", "1", "[", "/"]
SIZES = [(80, 24), (160, 50), (124, 30), (100, 30), (60, 16), (20, 6), (1, 1), (300, 100)]


@pytest.mark.parametrize(("seed", "persona"), [(1, "reader"), (2, "nobody"), (3, "everything")])
async def test_random_keys(planted_bench, tmp_path, monkeypatch, seed, persona):
    monkeypatch.chdir(tmp_path)
    everything = Persona(
        "everything", "everything", "", tuple(map(Entry, planted_bench.catalogue.ids))
    )
    saved_personas(planted_bench.recipe).save(everything)
    chance, views = random.Random(seed), set()
    async with exploring(planted_bench, persona=persona) as me:
        assert ("is left to list" in me.text) == (persona == "everything")
        app = me.app
        for step in range(300):
            if step == 20:
                app.toggle_recording(tmp_path / "random.steer")
            if chance.random() < 0.05:
                await me.pilot.resize_terminal(*chance.choice(SIZES))
            elif chance.random() < 0.05 and app.size.height > 6:
                await me.pilot.click(
                    offset=(
                        chance.randrange(app.size.width),
                        chance.randrange(1, app.size.height - 1),
                    )
                )
            else:
                key = chance.choice(KEYS if app.screen is app.main else IN_DIALOGS)
                app.post_message(events.Key(key, key if len(key) == 1 else None))
            await me.pilot.pause(0.001)
            views.add(app.state.view)
        live = app.session.scene.listing.rows
    assert len(views) >= 6
    *_, (_, replayed) = rehearse(
        read_script(str(tmp_path / "random.steer")), lambda _: planted_bench
    )
    assert replayed.listing.rows == live
