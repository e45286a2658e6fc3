"""Flows that take a list out of the explorer."""

from pathlib import Path

import engine
from engine import SteerError
from steer_tui.explorer.flows.questions import confirm_overwrite, prompt_path
from steer_tui.explorer.host import Host
from steer_tui.session.command_line import command_line
from steer_tui.session.view_commands import Copied, ListSaved


def copy_command(host: Host) -> None:
    if host.do(Copied()):
        host.copy_to_clipboard(command_line(host.workspace, host.state))


async def save_list(host: Host) -> None:
    def accept(path: Path) -> Path:
        if path.suffix.lower() not in (".csv", ".json"):
            raise SteerError("The name must end in .csv or .json.")
        return path

    note = "A file name that ends in .csv or .json."
    path = await prompt_path(host, "Save the list", note, accept, "top-10.csv")
    if path.exists():
        await confirm_overwrite(host, f"a file {path}")
    query = host.state.query
    result = host.workspace.rankers.of(query).recommend(query.dials, watch=host.state.watched)
    engine.save_list(result, path)
    host.do(ListSaved(str(path)))
