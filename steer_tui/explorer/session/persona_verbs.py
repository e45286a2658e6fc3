"""Verbs that choose, edit and save personas."""

from dataclasses import replace

from engine.errors import SteerError, unknown
from engine.personas.library import checked_persona_name
from engine.personas.persona import Entry, Persona
from engine.workbench.bench import Workbench
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.state import State


def find(bench: Workbench, state: State, name: str) -> Persona:
    """A persona as it stands before any unsaved edit."""
    return next((p for p in state.saved if p.name == name.lower()), None) or bench.persona(name)


def choose(bench: Workbench, state: State, command: Command) -> State:
    persona = find(bench, state, command.text)
    # Choosing the other side's persona swaps the sides, so that they still differ.
    rival = state.query.persona if state.rival == persona else state.rival
    line = 0 if state.view == "history" else state.line
    return replace(state.asking(persona=persona), rival=rival, line=line)


def seen(bench: Workbench, state: State, command: Command) -> State:
    item_id = bench.id_of(command.text)
    thin = (
        ""
        if bench.dataset.modelled_row(item_id) is not None
        else ", but is too little rated to shape it"
    )
    state = state.asking(persona=state.query.persona.having_seen(item_id))
    if state.view == "history" and not state.in_list:
        state = replace(state, line=[e.id for e in state.query.persona.history].index(item_id))
    return replace(state, notice=f"{bench.title_of(item_id)} joined the history{thin}.")


def exclude(bench: Workbench, state: State, command: Command) -> State:
    item_id = bench.id_of(command.text)
    state = state.asking(persona=state.query.persona.not_wanting(item_id))
    return replace(state, notice=f"{bench.title_of(item_id)} will not be listed.")


def forget(bench: Workbench, state: State, command: Command) -> State:
    persona = state.query.persona
    item_id = persona.entry_named(command.text) or bench.id_of(command.text)
    state = state.asking(persona=persona.without(item_id))
    return replace(state, notice=f"Forgot {bench.title_of(item_id)}.")


def save(bench: Workbench, state: State, command: Command) -> State:
    name = checked_persona_name(command.text, bench.recipe)
    persona = state.query.persona
    if persona.name != name:
        persona = replace(persona, name=name, title=command.text.strip(), about="")
    return replace(keeping(state, persona).asking(persona=persona), notice=f"Saved as “{name}”.")


def define(bench: Workbench, state: State, command: Command) -> State:
    """`define-persona NAME seen ID ID=STARS… exclude ID…`: a persona that a script carries."""
    if command.args[1:2] != ("seen",) or "exclude" not in command.args[2:]:
        raise SteerError(
            "A persona needs a history.", "Write: define-persona NAME seen 1 2 exclude"
        )
    name, split = (
        checked_persona_name(command.args[0], bench.recipe),
        command.args.index("exclude", 2),
    )
    history = tuple(map(_entry, command.args[2:split]))
    unwanted = tuple(map(_entry, command.args[split + 1 :]))
    return keeping(state, Persona(name, command.args[0], "", history, unwanted))


def definition(persona: Persona) -> Command:
    """The inverse of `define`."""

    def words(entries: tuple[Entry, ...]) -> list[str]:
        return [f"{entry.id}={'' if entry.stars is None else entry.stars}" for entry in entries]

    name = persona.title if persona.title.lower() == persona.name else persona.name
    return Command(
        "define-persona", name, "seen", *words(persona.history), "exclude", *words(persona.unwanted)
    )


def delete(bench: Workbench, state: State, command: Command) -> State:
    name, names = command.text.lower(), [persona.name for persona in state.saved]
    if name not in names:
        raise unknown("saved persona", name, names)
    if state.query.persona.name == name:
        state = state.asking(persona=bench.built.personas[0])
    saved = tuple(persona for persona in state.saved if persona.name != name)
    return replace(state, saved=saved, notice=f"Deleted the persona “{name}”. Undo brings it back.")


def keeping(state: State, persona: Persona) -> State:
    saved = {**{other.name: other for other in state.saved}, persona.name: persona}
    return replace(state, saved=tuple(saved.values()))


def _entry(word: str) -> Entry:
    item_id, _, stars = word.rpartition("=") if "=" in word else (word, "", "")
    try:
        return Entry(item_id, float(stars) if stars else None)
    except ValueError:
        raise SteerError(f"Cannot read the rating in “{word}”.", "Write it as ID=4.5.") from None
