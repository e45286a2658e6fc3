"""The actions that can be taken in any view. A view declares its own, and the one that opens it."""

from collections.abc import Callable
from typing import NamedTuple

from steer_tui.explorer.flows import (
    asking,
    data,
    dials,
    export,
    importing,
    limits,
    palette,
    personas,
    recording,
    review,
    saving,
)
from steer_tui.explorer.host import Host, Outcome
from steer_tui.session.command import Command, Redo, Undo
from steer_tui.session.dial_commands import Hold, Release, Reset, SetSteering
from steer_tui.session.view_commands import SetTheme


class Action(NamedTuple):
    name: str  # what keys.toml calls it
    keys: str
    title: str
    run: Callable[[Host], Outcome]


def _toggle_hold(host: Host) -> Command:
    dial = host.state.dial
    return Release(dial) if dial in host.state.query.held else Hold(dial)


def _toggle_steering(host: Host) -> Command:
    return SetSteering("classic" if host.state.query.steering == "calibrated" else "calibrated")


def _toggle_theme(host: Host) -> Command:
    return SetTheme("light" if host.current_theme.dark else "dark")


GROUPED = {
    "Steer": [
        Action("hold", "H", "Hold this dial, or let go", _toggle_hold),
        Action("reset", "0", "Reset this dial", lambda host: Reset(host.state.dial)),
        Action("reset-all", "r", "Reset all dials", lambda host: Reset()),
        Action("steering", "s", "Calibrated or classic", _toggle_steering),
        Action("undo", "u", "Undo", lambda host: Undo()),
        Action("redo", "U", "Redo", lambda host: Redo()),
    ],
    "Choose": [
        Action("ask", "/", "Ask in words", asking.ask_in_words),
        Action("limits", "L", "Limits: year, length, age…", limits.edit_limits),
        Action("more-like", "+,=", "More like this title", asking.more_like),
        Action("less-like", "-", "Less like this title", asking.less_like),
        Action("star", "*", "Star this title, or unstar", personas.toggle_star),
        Action("watchlist", "W", "Only the watchlist, or all", asking.toggle_watchlist),
        Action("together", "g", "A list for two or more", asking.together),
    ],
    "Personas": [
        Action("next-persona", "p", "Next persona", lambda host: personas.step(host, 1)),
        Action("previous-persona", "P", "Previous persona", lambda host: personas.step(host, -1)),
        Action("open-persona", "o", "Open a persona or a user", personas.open_persona),
        Action("seen", "m", "Mark the title as seen", personas.mark_seen),
        Action("new-persona", "N", "Start from nothing", personas.new_persona),
        Action("save-persona", "S", "Save the persona", saving.save_persona),
        Action("import", "I", "Import your own history", importing.import_history),
        Action("review", "M", "Review what was not matched", review.review_import),
    ],
    "Dials": [
        Action("add-dial", "a", "Add any tag as a dial", dials.add_dial),
        Action("new-dial", "d", "Make a dial from examples", dials.new_dial),
        Action("keep-dial", "K", "Save this dial from words", dials.keep_words),
        Action("watch", "v", "Watch another tag", dials.watch),
    ],
    "Share": [
        Action("copy-command", "y", "Copy this list's command", export.copy_command),
        Action("save-list", "E", "Save the list as CSV or JSON", export.save_list),
        Action("record", "ctrl+r", "Start or stop recording", recording.toggle),
        Action("caption", "C", "Caption the recording", recording.caption),
    ],
    "App": [
        Action("palette", "ctrl+p,:", "Command palette", palette.open_palette),
        Action("switch-data", "D", "Switch data set", data.switch_data),
        Action("delete", "X", "Delete a saved persona or dial", saving.delete_saved),
        Action("theme", "t", "Light or dark", _toggle_theme),
        Action("quit", "q,ctrl+c", "Quit", saving.leave),
    ],
}
ACTIONS = {action.name: action for group in GROUPED.values() for action in group}
