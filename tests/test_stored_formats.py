"""Files as version 1 wrote them. Every later release must open them: never edit these."""

from engine.folders import user_folder
from steer_tui.explorer.launch import make_explorer
from steer_tui.recording.script import read_script
from steer_tui.recording.timeline import rehearse

VERSION_1 = {
    "personas/movielens/my%20films.json": """{"format": 1, "data": "films", "name": "my films",
        "title": "My films", "about": "", "unwanted": [{"id": "260", "stars": null}],
        "history": [{"id": "1", "stars": 4.5}, {"id": "no longer listed", "stars": null}]}""",
    "dials/movielens/heist.json": """{"format": 1, "data": "films", "name": "heist",
        "like": ["4963", "6378"], "unlike": ["1029"]}""",
    "settings.json": '{"format": 1, "theme": "light"}',
    "keys.toml": 'format = 1\nundo = "ctrl+z"\n',
    "demo.steer": 'format 1\ndata films\npersona "my films"\npause 1\nnudge coming of age +2\n',
}


def test_version_1_opens_whole(film_bench):
    for name, text in VERSION_1.items():
        (user_folder() / name).parent.mkdir(parents=True, exist_ok=True)
        (user_folder() / name).write_text(text)
    app = make_explorer(film_bench, "My Films")
    persona, [dial] = app.state.query.persona, app.state.query.own_dials
    assert [(e.id, e.stars) for e in persona.history] == [("1", 4.5), ("no longer listed", None)]
    assert [entry.id for entry in persona.unwanted] == ["260"]
    assert (dial.name, dial.like, dial.unlike) == ("heist", ("4963", "6378"), ("1029",))
    assert (app.theme, app.keymap.label("undo")) == ("light", "^z")

    *_, (_, scene) = rehearse(read_script(str(user_folder() / "demo.steer")), lambda _: film_bench)
    assert (scene.state.query.persona, scene.state.query.notches) == (
        persona,
        (("coming of age", 2),),
    )
