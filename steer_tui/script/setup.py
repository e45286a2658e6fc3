"""The commands that take a fresh session to a given state: a script's opening lines."""

from collections.abc import Iterator

from engine import Persona, SteerError
from steer_tui.session import dial_commands as dials
from steer_tui.session import request_commands as requests
from steer_tui.session.command import Command
from steer_tui.session.command_line import changed_options
from steer_tui.session.persona_commands import (
    Exclude,
    Forget,
    KeepPersona,
    MarkSeen,
    OpenPersona,
    Star,
    Unstar,
)
from steer_tui.session.scene import Scene
from steer_tui.session.session import Session
from steer_tui.session.view_commands import Caption, ComparePersona, GoToLine, Select, SetTheme
from steer_tui.themes import DEFAULT_THEME

EDITS = {"forget": Forget, "seen": MarkSeen, "exclude": Exclude}


def setup_commands(session: Session) -> Iterator[Command]:
    scene, state, query = session.scene, session.state, session.state.query
    if state.theme != DEFAULT_THEME:
        yield SetTheme(state.theme)
    for other in query.company:  # each is edited as the persona, and then left as a draft
        yield from _persona(scene, other)
    if query.company:
        yield from _persona(scene, query.persona)
        yield from (requests.Together(other.name) for other in query.company)
    if isinstance(state.rival, Persona) and query.company:
        yield ComparePersona(state.rival.name)
    elif isinstance(state.rival, Persona):
        # The other side can carry edits too, so it is made first and then swapped over.
        yield from _persona(scene, state.rival)
        yield ComparePersona(query.persona.name)
    if not query.company:
        yield from _persona(scene, query.persona)
    yield dials.SetSteering(query.steering)
    yield from (dials.SetOption(*option) for option in changed_options(query.options).items())
    yield from _wishes(scene)
    yield from _dials(scene)
    yield from session.views[state.view].reopening(state)
    if scene.on_a_title:
        yield Select(state.rank)
    if state.line and not state.in_list:
        yield GoToLine(state.line + 1)
    if state.caption:
        yield Caption(state.caption)


def _persona(scene: Scene, persona: Persona) -> Iterator[Command]:
    try:
        saved = scene.workspace.persona(persona.name)
    except SteerError:  # its file is gone, so the script carries it
        yield KeepPersona(saved := persona)
    yield OpenPersona(persona.name)
    for edit, ids in persona.edits_since(saved).items():
        yield from (EDITS[edit](f"id:{item_id}") for item_id in ids)
    yield from (requests.RemoveLimit(w) for w in saved.where if w not in persona.where)
    if added := [limit for limit in persona.where if limit not in saved.where]:
        yield from (*map(requests.AddLimit, added), requests.KeepLimits())
    yield from (Unstar(f"id:{one}") for one in saved.shortlist if one not in persona.shortlist)
    yield from (Star(f"id:{one}") for one in persona.shortlist if one not in saved.shortlist)


def _wishes(scene: Scene) -> Iterator[Command]:
    query = scene.state.query
    yield from map(requests.AddLimit, query.where)
    yield from (requests.Like(f"id:{item_id}") for item_id in query.liked)
    yield from (requests.Unlike(f"id:{item_id}") for item_id in query.unwanted)
    if query.among:
        yield requests.Among(query.among)


def _dials(scene: Scene) -> Iterator[Command]:
    state, own = scene.state, {dial.name: dial for dial in scene.state.query.own_dials}
    offered = scene.model.panel(state.query.persona)
    for name in scene.dials:
        if name in own:
            like, unlike = (
                tuple(f"id:{i}" for i in ids) for ids in (own[name].like, own[name].unlike)
            )
            yield dials.NewDial(name, like, unlike, words=own[name].words)
        elif name not in offered:
            yield dials.AddDial(name)
    if state.watched != scene.model.watched:
        yield dials.Watch(state.watched)
    yield from (dials.RemoveDial(name) for name in offered if name not in scene.dials)
    yield from map(dials.Hold, state.query.held)
    yield from (dials.set_dial(*notch) for notch in state.query.notches)
    yield dials.ChooseDial(state.dial)
