"""The first screen."""

import pytest
from textual import events

from engine.personas.store import saved_personas
from engine.personas.persona import Entry, Persona
from tests.explorer.driving import LARGE, SMALL, exploring


@pytest.mark.parametrize("size", [SMALL, (100, 30), (124, 30), LARGE])
async def test_the_first_screen_is_whole(film_bench, films, size):
    async with exploring(film_bench, size) as me:
        for words in (
            "Pixar household",
            "Toy Story",
            "model-labelled",
            "Press →",
            "? help",
            "q quit",
        ):
            assert words in me.text
        assert [me.notch(dial) for dial in films.dial_names] == [0] * 9
        assert films.recommend("pixar").items[-1].title in me.text
        assert "10 of the unsteered 10 remain" in me.text
        assert "along scary" in me.text


async def test_turning_scary_up_moves_the_list_as_recommend_does(film_bench, films):
    expected = films.recommend("pixar", dials={"scary": 3})
    async with exploring(film_bench) as me:
        await me.press("right", "l", "right")
        assert me.notch("scary") == 3
        assert me.means == [(round(expected.mean_at_rest, 2), round(expected.mean, 2))]
        assert f"{expected.kept} of the unsteered 10 remain" in me.text
        assert me.text.count(" new ") == 10 - expected.kept
        assert [title[:7] for title in me.titles] == [item.title[:7] for item in expected.items]
        assert "▲" in me.text
        assert "▼" in me.text


async def test_choosing_nudging_and_resetting(film_bench, films):
    second = films.dial_names[1]
    async with exploring(film_bench) as me:
        at_rest = me.titles
        await me.press("right", "j", "h", "left")
        assert (me.notch("scary"), me.notch(second)) == (1, -2)
        assert me.lines[me.find("Top 10")[1]].rstrip().endswith(second)
        await me.press("0")
        assert (me.notch("scary"), me.notch(second)) == (1, 0)
        await me.press("right", "k", "r")
        assert (me.notch("scary"), me.notch(second), me.titles) == (0, 0, at_rest)


async def test_a_dial_stops_where_it_has_nothing_to_offer(film_bench):
    async with exploring(film_bench, persona="horror") as me:
        await me.press("up", *["left"] * 5)
        assert me.notch("coming of age") > -5
        assert "Nothing less coming of age to offer." in me.text
        await me.press("s", *["left"] * 6)
        assert "classic" in me.lines[0]
        assert me.notch("coming of age") == -5


async def test_personas_change_under_the_same_dials(film_bench):
    async with exploring(film_bench) as me:
        await me.press("right", "p")
        assert "Top 10 for Horror devotee" in me.text
        assert "Halloween" in me.text
        assert me.notch("scary") == 1
        await me.press("P", "P")
        assert "▸ Old Hollywood buff" in me.text
        await me.press("o")
        await me.enter("42")
        assert "Top 10 for User 42" in me.text


async def test_the_mouse_sets_drags_and_chooses(film_bench):
    async with exploring(film_bench) as me:
        await me.click("●", right=2)
        assert me.notch("scary") == 2
        x, y = me.find("●")
        await me.pilot.mouse_down(offset=(x, y))
        await me.pilot._post_mouse_events([events.MouseMove], offset=(x + 2, y + 1), button=1)
        assert me.notch("scary") == 4
        await me.click("Horror devotee")
        assert "Top 10 for Horror devotee" in me.text
        third = me.titles[2]
        await me.click(third)
        await me.click(third)
        assert f"No. 3 {third}" in me.text


async def test_help_palette_and_quit(film_bench):
    async with exploring(film_bench) as me:
        await me.press("question_mark")
        assert "Reset all dials" in me.text
        await me.press("pagedown", "pagedown", "pagedown")
        assert "non-commercial" in me.text
        await me.press("escape", "ctrl+p")
        await me.type("arthouse")
        await me.until(lambda: "Persona: Arthouse" in me.text and "Reset" not in me.text)
        await me.press("enter")
        await me.until(lambda: "Top 10 for Arthouse regular" in me.text)
        await me.press("q")
    assert me.app.return_code == 0


async def test_no_color_still_shows_the_cursor_the_persona_and_the_bars(film_bench, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with exploring(film_bench) as me:
        await me.press("right", "down", "down")
        assert me.app.no_color
        assert f"▸ {film_bench.model.dial_names[2]}" in me.text
        assert "▸ Pixar household" in me.text
        assert "━╸·" in me.text


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_titles_stay_text_and_wide_ones_stay_in_line(planted_bench, size):
    rest = planted_bench.catalogue.ids[10 : planted_bench.dataset.n_items]
    saved_personas(planted_bench.recipe).save(
        Persona("[b]all", "[b]all", "[/x]", tuple(map(Entry, rest)))
    )
    async with exploring(planted_bench, size, "[b]all") as me:
        for text in (
            "Fate [/zero]",
            "[REC]",
            "[red]Alert[/red]",
            "Escape Room",
            "Rightto left",
            "Keen [b]reader",
        ):
            assert text in me.text
        (_, wide), (_, narrow) = me.find("千と千尋"), me.find("[REC]")
        assert len(me.lines[wide].rstrip()) == len(me.lines[narrow].rstrip()) - len(
            "千と千尋の神隠し"
        )
        assert "~0." in me.lines[me.find("Fate [/zero]")[1]]
        await me.press("n")
        await me.type("fate")
        assert me.text.count("Fate [/zero]") >= 1
        await me.press("enter")
        assert "in the top 10 already" in me.text
