"""The flow that opens another data set."""

import engine
from steer_tui.explorer.dialogs import Choice, among
from steer_tui.explorer.flows.questions import pick
from steer_tui.explorer.host import Host
from steer_tui.explorer.paths import completions, typed_path
from steer_tui.session.command import SwitchData
from steer_tui.session.persona_commands import ResumePersona
from steer_tui.session.workspace import Workspace


async def switch_data(host: Host) -> None:
    workspaces, home = host.session.workspaces, host.model.home
    choices = {
        data.name: Choice(
            data.name,
            data.name,
            data.about if data.downloaded else f"downloads {data.size} · {data.terms}",
        )
        for data in engine.datasets(home)
    }
    for spec, workspace in workspaces.items():
        choices.setdefault(spec, Choice(spec, workspace.model.data.name, spec))
    known = among(list(choices.values()))

    def search(text: str) -> list[Choice]:
        paths = dict.fromkeys([text, *completions(text)]) if text else {}
        return [*known(text), *(Choice(path, path, "open this path") for path in paths)]

    note = "Pick one, or type the path of a folder, zip or recipe."
    data = await pick(host, "Data set", note, search)
    data = data if data in choices else str(typed_path(data))
    if data not in workspaces:
        from steer_tui.explorer.building import BuildScreen, built  # a warm start needs none

        host.call_after_refresh(host.release_keys)  # they are the build's: escape cancels it
        if (model := built(await host.push_screen_wait(BuildScreen(data, home)))) is None:
            return
        data = model.data.spec
        workspaces.setdefault(data, Workspace(model))
    if host.do(SwitchData(data)) and host.state.draft_of(first := host.state.query.persona.name):
        host.do(ResumePersona(first))
