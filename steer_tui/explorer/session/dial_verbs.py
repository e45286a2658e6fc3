"""Verbs that turn, add and remove dials, and that shape the list."""

from dataclasses import replace
from typing import Any

from engine.errors import SteerError, unknown
from engine.model.examples import ExampleDial
from engine.personas.library import checked_dial_name
from engine.steering.controller import MOST_NOTCHES
from engine.workbench.bench import Workbench
from engine.workbench.card import grade
from engine.workbench.readings import out_of_room, reach
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.state import State

SHAPE_TYPES = {
    "variety": float,
    "popularity": float,
    "similarity": str,
    "placement": str,
    "per-author": int,
}
UNSET = {"similarity": "auto", "per-author": "off"}


def choose(bench: Workbench, state: State, command: Command) -> State:
    name = command.text.lower()
    if name not in state.dials:
        bench.usable_dial(state.query, name)
        raise SteerError(f"“{name}” is not on the panel.", f"First: add-dial {name}")
    return replace(state, dial=name, in_list=False)


def nudge(bench: Workbench, state: State, command: Command) -> State:
    """Stops at the last notch that has something to offer, and says so."""
    step, name = command.number(), " ".join(command.args[:-1]).lower() or state.dial
    state, now = _on_panel(bench, state, name), state.query.notch(name)
    lowest, highest = -reach(bench, state.query, name, -1), reach(bench, state.query, name, 1)
    # A dial set for another persona may stand past this one's reach: step back from the edge.
    start = min(max(now, lowest), highest)
    notch = min(max(start + step, lowest), highest)
    if notch == start and step:
        sign = 1 if step > 0 else -1
        at_end = abs(start) == MOST_NOTCHES
        return replace(
            state, notice="That is as far as it goes." if at_end else out_of_room(name, sign)
        )
    query = state.query.turned(name, notch)
    # Notches are solved one dial at a time, so the others can drown one out.
    drowned = (
        len(query.notches) > 1 and bench.listing(query).rows == bench.listing(state.query).rows
    )
    return replace(state, query=query, notice="The other dials outweigh that notch." * drowned)


def set_notch(bench: Workbench, state: State, command: Command) -> State:
    """`set scary +2`, or several at once: `set scary +2 "coming of age" -1`."""
    pairs = len(command.args) // 2
    if len(command.args) > 2 and len(command.args) % 2 == 0 and command.args[1][-1:].isdigit():
        wanted = {command.args[2 * n].lower(): command.number(2 * n + 1) for n in range(pairs)}
    else:
        wanted = {" ".join(command.args[:-1]).lower() or state.dial: command.number()}
    for name, notch in wanted.items():
        state = replace(_on_panel(bench, state, name), query=state.query.turned(name, notch))
    return state.showing("main") if state.view == "why-not" else state


def reset(bench: Workbench, state: State, command: Command) -> State:
    if not command.args:
        return replace(state, query=state.query.at_rest())
    return set_notch(bench, state, Command("set", command.text, 0))


def add(bench: Workbench, state: State, command: Command) -> State:
    return replace(_on_panel(bench, state, command.text.lower()), in_list=False)


def remove(bench: Workbench, state: State, command: Command) -> State:
    name = choose(bench, state, command).dial
    if name == state.watched:
        raise SteerError(f"“{name}” is the watched tag, so it stays.", "Watch another tag first.")
    dials = tuple(dial for dial in state.dials if dial != name)
    below = dials[min(state.dials.index(name), len(dials) - 1)]
    return replace(
        state,
        query=state.query.turned(name, 0),
        dials=dials,
        dial=below if state.dial == name else state.dial,
        notice=f"Took “{name}” off the panel.",
    )


def from_examples(bench: Workbench, state: State, command: Command) -> State:
    """`new-dial NAME like TITLE… unlike TITLE…`"""
    if command.args[1:2] != ("like",) or "unlike" not in command.args[2:]:
        raise SteerError("A new dial needs examples.", "Write: new-dial NAME like A B unlike C D")
    name, split = checked_dial_name(command.args[0], bench.dataset), command.args.index("unlike", 2)
    like, unlike = (
        tuple(dict.fromkeys(map(bench.id_of, titles)))
        for titles in (command.args[2:split], command.args[split + 1 :])
    )
    others = tuple(own for own in state.query.own_dials if own.name != name)
    state = state.asking(own_dials=(*others, ExampleDial(name, like, unlike)))
    verdict = grade(bench.dial(state.query, name))
    return replace(add(bench, state, Command("add-dial", name)), notice=f"“{name}”: {verdict}.")


def delete(bench: Workbench, state: State, command: Command) -> State:
    name, own = command.text.lower(), state.query.own_dials
    if name not in [dial.name for dial in own]:
        raise unknown("dial of your own", name, [dial.name for dial in own])
    state = remove(bench, state, command) if name in state.dials else state
    state = state.asking(own_dials=tuple(dial for dial in own if dial.name != name))
    return replace(state, notice=f"Deleted the dial “{name}”. Undo brings it back.")


def watch(bench: Workbench, state: State, command: Command) -> State:
    return replace(add(bench, state, command), watched=command.text.lower())


def steering(bench: Workbench, state: State, command: Command) -> State:
    name = command.text.lower().replace("-", "")
    # Choosing the other side's steering swaps the sides, so that they still differ.
    rival = state.query.steering if state.rival == name else state.rival
    return replace(state.asking(steering=name), rival=rival)


def shape(bench: Workbench, state: State, command: Command) -> State:
    """`shape variety 0.2`"""
    option, text = (*command.args, "", "")[:2]
    if option not in SHAPE_TYPES:
        raise unknown("shape option", option, SHAPE_TYPES)
    try:
        value: Any = None if text == UNSET.get(option) else SHAPE_TYPES[option](text)
    except ValueError:
        raise SteerError(f"“{text}” is no value for {option}.", "It takes a number.") from None
    return state.asking(shape=replace(state.query.shape, **{option.replace("-", "_"): value}))


def _on_panel(bench: Workbench, state: State, name: str) -> State:
    """The state with this dial chosen, and added first if need be."""
    if name in state.dials:
        return replace(state, dial=name)
    bench.usable_dial(state.query, name)
    return replace(state, dials=(*state.dials, name), dial=name)
