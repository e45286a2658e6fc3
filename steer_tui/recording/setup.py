"""The commands that take a fresh session to a given state: a script's opening lines."""

from collections.abc import Iterator

from engine.personas.persona import Persona
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.command_line import changed_shape
from steer_tui.explorer.session.persona_verbs import find
from steer_tui.explorer.session.session import Session
from steer_tui.explorer.session.state import DEFAULT_THEME


def setup_commands(session: Session) -> list[Command]:
    state = session.state
    commands = [Command("theme", state.theme)] * (state.theme != DEFAULT_THEME)
    if isinstance(state.rival, Persona):
        # The other side can carry edits too, so it is made first and then swapped over.
        commands += [
            *_persona(session, state.rival),
            Command("compare", "persona", state.query.persona.name),
        ]
    commands += [*_persona(session, state.query.persona), Command("steering", state.query.steering)]
    commands += [Command("shape", *option) for option in changed_shape(state.query.shape).items()]
    return [*commands, *_dials(session), *_view(session)]


def _persona(session: Session, persona: Persona) -> Iterator[Command]:
    yield Command("persona", persona.name)
    for verb, ids in persona.edits_since(find(session.bench, session.state, persona.name)).items():
        yield from (Command(verb, f"id:{item_id}") for item_id in ids)


def _dials(session: Session) -> Iterator[Command]:
    state, model = session.state, session.bench.model
    for own in state.query.own_dials:
        like, unlike = ([f"id:{item_id}" for item_id in ids] for ids in (own.like, own.unlike))
        yield Command("new-dial", own.name, "like", *like, "unlike", *unlike)
    there = [*model.dial_names, *(own.name for own in state.query.own_dials)]
    yield from (Command("add-dial", name) for name in state.dials if name not in there)
    if state.watched != model.watched:
        yield Command("watch", state.watched)
    yield from (Command("remove-dial", name) for name in there if name not in state.dials)
    yield from (Command("set", name, f"{notch:+g}") for name, notch in state.query.notches)
    yield Command("dial", state.dial)


def _view(session: Session) -> Iterator[Command]:
    state = session.state
    if isinstance(state.rival, str):
        yield Command("compare", "steering", state.rival)
    elif state.view == "why-not":
        yield Command("why-not", f"id:{session.bench.catalogue.ids[state.sought]}")
    elif state.view == "report":
        yield Command("page", state.page + 1)
    elif state.view not in ("main", "compare"):
        yield Command("show", state.view)
    if state.line:
        yield Command("line", state.line + 1)
    if state.on_a_title:
        yield Command("select", state.rank)
    if state.caption:
        yield Command("caption", *state.caption.split())
