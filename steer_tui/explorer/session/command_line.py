"""The `recommend` command that gives the very list on the screen."""

import shlex
from dataclasses import asdict

from engine.folders import home_folder
from engine.steering.shape import Shape
from engine.workbench.bench import Workbench
from steer_tui.explorer.session.persona_verbs import find
from steer_tui.explorer.session.state import State


def command_line(bench: Workbench, state: State) -> str:
    query = state.query
    base = find(bench, state, query.persona.name)
    words = ["steer-tui", "recommend", "--data", bench.recipe.spec, "--persona", base.name]
    for flag, ids in query.persona.edits_since(base).items():
        for item_id in ids:
            words += [f"--{flag}", f"id:{item_id}"]
    for name, notch in query.notches:
        words += ["--dial", f"{name}={notch}"]
    words += ["--steering", query.steering]
    for option, value in changed_shape(query.shape).items():
        words += [f"--{option}", value]
    if state.watched != bench.model.watched:
        words += ["--watch", state.watched]
    if bench.home != home_folder():
        words += ["--home", str(bench.home)]
    return shlex.join(words)


def changed_shape(shape: Shape) -> dict[str, str]:
    """The options that are off their defaults, as flags and scripts spell them."""
    defaults = asdict(Shape())
    changed = {name: value for name, value in asdict(shape).items() if value != defaults[name]}
    return {name.replace("_", "-"): str(value) for name, value in changed.items()}
