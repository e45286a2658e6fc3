"""Flows that put dials on the panel."""

from engine.personas.library import checked_dial_name, saved_dials
from engine.workbench.card import grade
from steer_tui.explorer.app import Explorer
from steer_tui.explorer.dialogs import Choice
from steer_tui.explorer.flows.questions import confirm_overwrite, pick, pick_titles, prompt
from steer_tui.explorer.session.command import Command


async def add_dial(app: Explorer) -> None:
    choices = [choice for choice in _dials(app) if choice.value not in app.state.dials]
    note = f"{len(choices):,} more tags are encoded in this taste space."
    app.do(Command("add-dial", await pick(app, "Add a dial", note, choices)))


async def watch(app: Explorer) -> None:
    choices = sorted(_dials(app), key=lambda choice: choice.value != app.state.dial)
    note = f"Its score stands beside every title, in place of {app.state.watched}."
    app.do(Command("watch", await pick(app, "Watch a tag", note, choices)))


async def new_dial(app: Explorer) -> None:
    bench = app.bench
    name = await prompt(
        app,
        "A dial from examples (1 of 3)",
        "What shall it be called? “rainy sunday”, say.",
        lambda text: checked_dial_name(text, bench.dataset),
    )
    if name in saved_dials(bench.recipe).names():
        await confirm_overwrite(app, f"a dial “{name}”")
    note = "Pick a few. Four or more on each side earn it a grade."
    like = await pick_titles(
        app, f"Titles that are “{name}” (2 of 3)", note, several=True, modelled=True
    )
    unlike = await pick_titles(
        app, f"Titles that are not “{name}” (3 of 3)", note, several=True, modelled=True
    )
    app.do(Command("new-dial", name, "like", *like, "unlike", *unlike))


def _dials(app: Explorer) -> list[Choice]:
    """The person's own first, then the pool's moods, then every other encoded tag."""
    model, own = app.bench.model, [dial.name for dial in app.state.query.own_dials]
    pool = set(model.pool)
    tags = sorted(model.encoded_tags, key=lambda tag: tag not in pool)
    names = dict.fromkeys([*own, model.watched, *tags])
    return [Choice(name, name, grade(app.session.scene.dial(name))) for name in names]
