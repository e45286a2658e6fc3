"""Flows that take something out of the explorer, or delete what it keeps."""

from pathlib import Path

from engine.errors import SteerError
from steer_tui.explorer.app import Explorer
from steer_tui.explorer.dialogs import Choice
from steer_tui.explorer.flows.questions import confirm_overwrite, pick, prompt, typed_path
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.command_line import command_line


def copy_command(app: Explorer) -> Command:
    app.copy_to_clipboard(command_line(app.bench, app.state))
    return Command("copy-command")


async def save_list(app: Explorer) -> None:
    from engine.workbench import export
    from engine.workbench.present import recommendation

    def accept(text: str) -> Path:
        export.list_format(typed_path(text))
        return typed_path(text)

    note = "A file name that ends in .csv or .json."
    path = await prompt(app, "Save the list", note, accept, "top-10.csv")
    if path.exists():
        await confirm_overwrite(app, f"a file {path}")
    export.save_list(recommendation(app.bench, app.state.query, app.state.watched), path)
    app.do(Command("save-list", path))


async def caption(app: Explorer) -> None:
    note = "It stands at the top until the next one. Leave it empty to clear it."
    app.do(
        Command("caption", *(await prompt(app, "Caption", note, str, app.state.caption)).split())
    )


async def delete_saved(app: Explorer) -> None:
    state = app.state
    choices = [Choice(f"delete-persona {p.name}", p.title, "persona") for p in state.saved]
    choices += [Choice(f"delete-dial {d.name}", d.name, "dial") for d in state.query.own_dials]
    if not choices:
        raise SteerError("You have saved no persona or dial for this data set.")
    note = "Undo brings it back for as long as this data set stays open."
    app.do(Command(*(await pick(app, "Delete", note, choices)).split(" ", 1)))
