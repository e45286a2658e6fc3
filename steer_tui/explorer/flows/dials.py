"""Flows that put dials on the panel."""

from engine import SteerError
from steer_tui.explorer.dialogs import Choice
from steer_tui.explorer.flows.questions import confirm_overwrite, pick, pick_titles, prompt, slowly
from steer_tui.explorer.host import Host
from steer_tui.session.dial_commands import AddDial, NewDial, Watch


async def add_dial(host: Host) -> None:
    shown = host.scene.dials
    choices = [choice for choice in await _dials(host) if choice.value not in shown]
    note = f"{len(choices):,} more tags can be dials."
    host.do(AddDial(await pick(host, "Add a dial", note, choices)))


async def watch(host: Host) -> None:
    choices = sorted(await _dials(host), key=lambda choice: choice.value != host.state.dial)
    note = f"Its score stands beside every title, in place of {host.state.watched}."
    host.do(Watch(await pick(host, "Watch a tag", note, choices)))


async def new_dial(host: Host) -> None:
    note = "What shall it be called? “rainy sunday”, say."
    name = await prompt(
        host, "A dial from examples (1 of 3)", note, host.model.library.dials.checked_name
    )
    if there := host.workspace.dials.on_disk(name):
        await confirm_overwrite(host, f"a dial “{name}”")
    note = "Pick a few. Four or more on each side earn it a grade."
    like = await pick_titles(
        host, f"Titles that are “{name}” (2 of 3)", note, several=True, modelled=True
    )
    unlike = await pick_titles(
        host, f"Titles that are not “{name}” (3 of 3)", note, several=True, modelled=True
    )
    if (now := host.workspace.dials.on_disk(name)) and now != there:
        await confirm_overwrite(host, f"a dial “{name}”")
    host.do(NewDial(name, tuple(like), tuple(unlike), now))


async def keep_words(host: Host) -> None:
    phrase, own = host.state.dial, host.workspace.dials
    if not host.workspace.dial_info(host.state.query, phrase).from_words or phrase in own.listed:
        raise SteerError(f"“{phrase}” is no new dial from words.", "A request can make one.")
    note = "Under this name it will be on the panel whenever this data is opened."
    name = await prompt(host, "Save the dial", note, host.model.library.dials.checked_name, phrase)
    if there := own.on_disk(name):
        await confirm_overwrite(host, f"a dial “{name}”")
    host.do(NewDial(name, (), (), there, phrase))


async def _dials(host: Host) -> list[Choice]:
    """The person's own first, then the pool's moods, then every other encoded tag."""
    host.session.refresh()
    model, own = host.model, [dial.name for dial in host.state.query.own_dials]

    names = await slowly(
        host, lambda: list(dict.fromkeys([*own, model.watched, *model.steerable_tags]))
    )
    return [Choice(name, name, "your own" if name in own else "") for name in names]
