"""Flows that start, stop and caption a recording."""

from engine import SteerError
from steer_tui.explorer.flows.questions import prompt
from steer_tui.explorer.host import Host
from steer_tui.session.view_commands import Caption


def toggle(host: Host) -> None:
    from steer_tui.script.recorder import Recorder  # most starts have no use for scripts

    try:
        if stopped := host.recorder:
            host.recorder = None
            stopped.finish()
            host.tell(f"Recorded. Play it with: steer-tui replay {stopped.path}")
        else:
            host.recorder = Recorder(host.session)
            stop, captions = host.keymap.label("record"), host.keymap.label("caption")
            host.tell(f"Recording. {stop} stops; {captions} adds a caption.")
    except SteerError as error:
        host.tell(str(error))


async def caption(host: Host) -> None:
    note = "It stands at the top until the next one. Leave it empty to clear it."
    host.do(Caption(await prompt(host, "Caption", note, str, host.state.caption)))
