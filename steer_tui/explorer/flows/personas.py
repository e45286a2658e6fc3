"""Flows that open, edit, save and import personas."""

from typing import TYPE_CHECKING

from engine.data.text import clean
from engine.personas.library import checked_persona_name, saved_personas
from engine.personas.persona import NOBODY
from steer_tui.explorer.dialogs import Choice, among
from steer_tui.explorer.flows.questions import (
    confirm_overwrite,
    persona_choice,
    pick,
    pick_titles,
    prompt,
    typed_path,
)
from steer_tui.explorer.session.command import Command

if TYPE_CHECKING:
    from engine.personas.imports import Imported
from steer_tui.explorer.app import Explorer

USERS_OFFERED = 8


async def open_persona(app: Explorer) -> None:
    personas = among([persona_choice(app, persona) for persona in app.session.scene.personas])
    user_ids = app.bench.dataset.user_ids

    def search(text: str) -> list[Choice]:
        typed = text.removeprefix("user").strip(" :")
        users = sorted((user for user in user_ids if text and user.startswith(typed)), key=len)
        return [
            *personas(text),
            *(persona_choice(app, app.bench.user(user)) for user in users[:USERS_OFFERED]),
        ]

    note = f"Search by name, or type the id of one of the {len(user_ids):,} users."
    app.do(Command("persona", await pick(app, "Whose taste", note, search)))


async def add_title(app: Explorer) -> None:
    titles = await pick_titles(app, "Add to the history", "Search by title or author.")
    app.do(Command("seen", *titles))


def forget(app: Explorer) -> Command | None:
    state, persona = app.state, app.state.query.persona
    entries = persona.history + persona.unwanted
    if state.view != "history" or state.in_list:
        return Command("show", "history")
    if not entries:
        return None
    return Command("forget", f"id:{entries[min(state.line, len(entries) - 1)].id}")


def new_persona(app: Explorer) -> Command:
    app.do(Command("persona", NOBODY.name))
    return Command("show", "history")


async def save_persona(app: Explorer) -> None:
    current = app.state.query.persona
    own = current.name in [persona.name for persona in app.state.saved]
    title = await _free_name(app, "Save the persona", current.title if own else "", current.name)
    app.do(Command("save-persona", title))


async def import_history(app: Explorer) -> None:
    from engine.personas import imports

    bench = app.bench

    def read(text: str) -> "Imported":
        path = typed_path(text)
        imported = imports.import_history(
            path, bench.catalogue, bench.dataset.n_items, bench.recipe
        )
        imported.persona("")  # refuses an export that gives no taste
        return imported

    note = "The path of an export from Goodreads, StoryGraph, Letterboxd, IMDb or MovieLens."
    imported = await prompt(app, "Import your own history", note, read)
    name = (await _free_name(app, "Save it as", "me", note=" ".join(imported.summary()))).lower()
    app.session.keep(imported.persona(name))
    app.do(Command("persona", name))


async def _free_name(
    app: Explorer, title: str, value: str, own: str = "", note: str = "Give it a name."
) -> str:
    """A name as typed, once it is valid, and free or asked for. `own` may be saved over."""

    def accept(text: str) -> str:
        checked_persona_name(text, app.bench.recipe)
        return clean(text)

    name = await prompt(app, title, note, accept, value)
    if name.lower() != own and name.lower() in saved_personas(app.bench.recipe).names():
        await confirm_overwrite(app, f"a persona “{name.lower()}”")
    return name
