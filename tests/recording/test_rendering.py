import asyncio
import json
from xml.etree import ElementTree

import pyte
import pytest
from PIL import Image, ImageChops
from rich.segment import Segment

from steer_tui.recording import gif, timeline
from steer_tui.recording.frames import Frame
from steer_tui.recording.player import Scripted
from steer_tui.script.file import read_script
from tests.cli.running import run
from tests.explorer.driving import using

SHORT = "persona pixar\ncaption Amélie & <friends>\npause 1.5\nnudge scary +2\npause 0.5\n"


@pytest.fixture
def render(films, tmp_path):
    (tmp_path / "short.steer").write_text(SHORT, "utf-8")

    def rendered(name, *options, script=tmp_path / "short.steer"):
        result = run("record", script, "--out", tmp_path / name, "--size", "80x24", *options)
        assert result.exit_code == 0, result.stderr
        return tmp_path / name

    return rendered


async def test_the_cast_ends_on_the_same_text_as_the_live_screen(films, render):
    path = await asyncio.to_thread(render, "demo.cast", script="sixth-sense")
    header, *events = map(json.loads, path.read_text("utf-8").splitlines())
    screen = pyte.Screen(header["width"], header["height"])
    pyte.Stream(screen).feed("".join(text for _, _, text in events))

    script = read_script("sixth-sense")
    first, *beats = timeline.beats(script)
    async with using(Scripted(timeline.fresh_session(script, lambda _: films), first)) as me:
        for beat in beats:
            me.app.perform(beat)
        await me.pilot.pause()
        assert screen.display == me.lines
    assert header["version"] == 2
    assert events[-1][0] == sum(beat.hold for beat in (first, *beats))
    assert "in common" in "".join(screen.display)


@pytest.mark.parametrize("suffix", ["cast", "gif", "svg"])
def test_the_bytes_depend_on_the_script_and_options_alone(render, monkeypatch, suffix):
    first = render(f"a.{suffix}").read_bytes()
    assert render(f"light.{suffix}", "--theme", "light").read_bytes() != first
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TEXTUAL_THEME", "nord")
    assert render(f"b.{suffix}").read_bytes() == first


def test_the_gif_is_timed_by_the_script(render):
    with Image.open(render("demo.gif")) as image:
        durations = [image.seek(n) or image.info["duration"] for n in range(image.n_frames)]
    assert durations == [1500, 500]


def test_the_font_has_our_marks_and_accents():
    def drawn(character):
        return gif.picture(Frame([[Segment(character)]], 1))

    missing = drawn("\ue123")
    for character in "éñŁ▲▼●▸→←↑↓…−·×λ─━╸┝▁█╭":
        assert ImageChops.difference(drawn(character), missing).getbbox()
        assert ImageChops.difference(drawn(character), drawn(" ")).getbbox()


def test_the_svg_is_the_last_frame_with_text_as_text(render):
    texts = [
        element.text for element in ElementTree.parse(render("demo.svg")).iter() if element.text
    ]
    assert "Amélie & <friends>" in texts
    assert "nudge scary +2" in texts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "x.mp4"], ".cast, .gif or .svg"),
        (["--out", "x.svg", "--size", "big"], "60x20"),
        (["--out", "x.svg", "--theme", "x"], "no theme"),
    ],
)
def test_bad_options_are_named(films, options, message):
    assert message in run("record", "tour", *options).stderr
