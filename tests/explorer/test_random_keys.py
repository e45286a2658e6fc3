"""Hundreds of seeded keys, clicks and resizes: no crash, and the recording replays the same."""

import random

import pytest
from textual import events

from engine import Entry, Persona
from steer_tui.explorer.screen import ALL_BINDINGS
from steer_tui.recording.timeline import rehearse
from steer_tui.script.file import read_script
from steer_tui.script.recorder import Recorder
from tests.explorer.driving import exploring

# Left out: those that end the run or the recording, and the one that could start a download.
KEYS = [
    binding.key.split(",")[0].replace("?", "question_mark")
    for name, binding in ALL_BINDINGS.items()
    if name not in ("quit", "record", "switch-data", "palette")
] + ["up", "down", "left", "right", "right", "enter", "escape"] * 3
IN_DIALOGS = ["enter", "enter", "enter", "down", "escape", "b", "1", "[", "/"]
SIZES = [(80, 24), (160, 50), (124, 30), (100, 30), (60, 16), (20, 6), (1, 1), (300, 100)]


@pytest.mark.parametrize(("seed", "persona"), [(1, "reader"), (2, "nobody"), (3, "everything")])
async def test_random_keys(planted_model, planted_build, tmp_path, monkeypatch, seed, persona):
    monkeypatch.chdir(tmp_path)
    everything = Persona(
        "everything", "everything", "", tuple(map(Entry, planted_build.model.dataset.catalogue.ids))
    )
    planted_model.library.personas.save(everything)
    chance, views = random.Random(seed), set()
    async with exploring(planted_model, persona=persona) as me:
        assert ("is left to list" in me.text) == (persona == "everything")
        app = me.app
        for step in range(300):
            if step == 20:
                app.recorder = Recorder(app.session, tmp_path / "random.steer")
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
        live = app.session.scene.listing.ids
    assert len(views) >= 6
    *_, (_, replayed) = rehearse(
        read_script(str(tmp_path / "random.steer")), lambda _: planted_model
    )
    assert replayed.listing.ids == live
