"""Flows that put dials on the panel."""

from steer_tui.explorer.dialogs import Choice
from steer_tui.explorer.flows.questions import confirm_overwrite, pick, pick_titles, prompt, slowly
from steer_tui.explorer.host import Host
from steer_tui.session.dial_commands import AddDial, NewDial, Watch
from steer_tui.wording import grade


async def add_dial(host: Host) -> None:
    shown = host.scene.dials
    choices = [choice for choice in await _dials(host) if choice.value not in shown]
    note = f"{len(choices):,} more tags are encoded in this taste space."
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


async def _dials(host: Host) -> list[Choice]:
    """The person's own first, then the pool's moods, then every other encoded tag."""
    host.session.refresh()
    model, query, pool = host.model, host.state.query, set(host.model.pool)
    tags = sorted(model.encoded_tags, key=lambda tag: tag not in pool)
    names = dict.fromkeys([*(dial.name for dial in query.own_dials), model.watched, *tags])
    info = host.workspace.dial_info
    return await slowly(host, lambda: [Choice(n, n, grade(info(query, n))) for n in names])
