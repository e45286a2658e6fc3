"""The `recommend` command that gives the very list on the screen."""

import shlex
from dataclasses import asdict
from typing import Any

from engine import RerankOptions
from engine.folders import home_folder
from steer_tui.session.state import State
from steer_tui.session.workspace import Workspace


def command_line(workspace: Workspace, state: State) -> str:
    model, query = workspace.model, state.query
    saved = workspace.persona(query.persona.name)
    words = ["steer-tui", "recommend", "--data", model.data.spec, "--persona", saved.name]
    for other in query.company:
        words += ["--persona", other.name]
    for flag, ids in query.people[0].edits_since(saved).items():
        for item_id in ids:
            words += [f"--{flag}", f"id:{item_id}"]
    for name, notch in query.notches:
        words += ["--dial", f"{name}={notch}"]
    for name in query.held:
        words += ["--hold", name]
    lifted = set(saved.where) - set(query.limits)
    for limit in query.limits:
        words += ["--where", limit] if lifted or limit not in saved.where else []
    words += ["--no-saved-limits"] * bool(lifted) + (
        ["--among", query.among] if query.among else []
    )
    words += ["--steering", query.steering]
    for option, value in changed_options(query.options).items():
        words += [f"--{option.replace('_', '-')}", *[str(value)] * (value is not True)]
    if state.watched != model.watched:
        words += ["--watch", state.watched]
    if model.home != home_folder():
        words += ["--home", str(model.home)]
    return shlex.join(words)


def changed_options(options: RerankOptions) -> dict[str, Any]:
    """Those that are off their defaults."""
    defaults = asdict(RerankOptions())
    return {name: value for name, value in asdict(options).items() if value != defaults[name]}
