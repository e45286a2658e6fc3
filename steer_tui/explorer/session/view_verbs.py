"""Verbs that change what is looked at, and leave the list as it is."""

from dataclasses import replace
from typing import cast

from engine.data.text import clean
from engine.errors import SteerError, unknown
from engine.workbench.bench import Workbench
from steer_tui.explorer.session import persona_verbs
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.command_line import command_line
from steer_tui.explorer.session.state import State, View

SHOWN_BY_NAME = ("main", "shape", "history", "why", "card", "help", "report")


def show(bench: Workbench, state: State, command: Command) -> State:
    if command.text not in SHOWN_BY_NAME:
        raise unknown("view", command.text, SHOWN_BY_NAME)
    return state.showing(cast(View, command.text))


def compare(bench: Workbench, state: State, command: Command) -> State:
    """`compare persona horror`, or `compare steering classic`."""
    kind, name = (*command.args, "")[0], " ".join(command.args[1:])
    if kind not in ("persona", "steering"):
        raise SteerError(
            "Compare with what?", "Write: compare persona NAME, or compare steering NAME"
        )
    rival = persona_verbs.find(bench, state, name) if kind == "persona" else name.lower()
    return replace(state.showing("compare"), rival=rival)


def select(bench: Workbench, state: State, command: Command) -> State:
    state = replace(state, rank=min(max(command.number(), 1), state.query.top))
    return replace(state, line=0) if state.view == "why" else replace(state, in_list=True)


def line(bench: Workbench, state: State, command: Command) -> State:
    in_list = state.in_list and state.view == "why"
    return replace(state, line=max(command.number() - 1, 0), in_list=in_list)


def page(bench: Workbench, state: State, command: Command) -> State:
    return replace(state.showing("report"), page=max(command.number() - 1, 0))


def why_not_title(bench: Workbench, state: State, command: Command) -> State:
    row = bench.catalogue.row_of[bench.id_of(command.text)]
    return replace(state.showing("why-not"), sought=row)


def copied(bench: Workbench, state: State, command: Command) -> State:
    """The app does the copying, and the saving below: a script only ever shows the notice."""
    return replace(state, notice=f"Copied: {command_line(bench, state)}")


def list_saved(bench: Workbench, state: State, command: Command) -> State:
    return replace(state, notice=f"Saved the list to {clean(command.text)}.")


def theme(bench: Workbench, state: State, command: Command) -> State:
    from steer_tui.explorer.themes import THEMES

    if command.text not in THEMES:
        raise unknown("theme", command.text, THEMES)
    return replace(state, theme=command.text)


def caption(bench: Workbench, state: State, command: Command) -> State:
    return replace(state, caption=clean(command.text))
