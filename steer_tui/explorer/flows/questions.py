"""The questions that flows are made of. Escape at any of them ends the flow."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.errors import SteerError
from engine.personas.persona import Persona
from steer_tui.explorer.app import Dropped, Explorer
from steer_tui.explorer.dialogs import MOST_CHOICES, Choice, Dialog, Picker, Prompt, Source, among
from steer_tui.explorer.panels.drawing import bare_title

Answer = TypeVar("Answer")


async def _ask(app: Explorer, dialog: Dialog[Answer]) -> Answer:
    dialog.when_ready = app.release_keys
    answer = await app.push_screen_wait(dialog)
    if answer is None:
        raise Dropped
    return answer


async def pick(app: Explorer, title: str, note: str, source: Source | Sequence[Choice]) -> str:
    picked = await _ask(app, Picker(title, note, source if callable(source) else among(source)))
    return picked[0].value


async def prompt(
    app: Explorer, title: str, note: str, accept: Callable[[str], Answer], value: str = ""
) -> Answer:
    return await _ask(app, Prompt(title, note, accept, value))


async def confirm_overwrite(app: Explorer, what: str) -> None:
    choices = [Choice("no", "No, keep it"), Choice("yes", "Yes, replace it")]
    if await pick(app, "Replace it?", f"There is {what} already.", choices) != "yes":
        raise Dropped


async def pick_titles(
    app: Explorer, title: str, note: str, *, several: bool = False, modelled: bool = False
) -> list[str]:
    """Titles as commands name them. Before anything is typed, the best known are offered."""
    bench = app.bench
    catalogue, n_items = bench.catalogue, bench.dataset.n_items
    bench.search.prepare()
    best_known = np.argsort(-bench.model.space.counts, kind="stable")[:MOST_CHOICES].tolist()

    def search(text: str) -> list[Choice]:
        return [
            Choice(
                catalogue.ids[row],
                catalogue.titles[row],
                catalogue.author(row) + " (too few ratings to rank)" * (row >= n_items),
            )
            for row in (bench.search.search(text, MOST_CHOICES) if text else best_known)
            if row < n_items or not modelled
        ]

    picked = await _ask(app, Picker(title, note, search, several=several))
    return [f"id:{choice.value}" for choice in picked]


def persona_choice(app: Explorer, persona: Persona, value: str | None = None) -> Choice:
    seen = " · ".join(bare_title(app.bench.title_of(entry.id)) for entry in persona.history[:5])
    return Choice(value or persona.name, persona.title, seen)


def typed_path(text: str) -> Path:
    """A path as it is typed, or as a terminal writes it for a dropped file: in quotes."""
    try:
        return Path(text.strip("'\"")).expanduser()
    except RuntimeError as error:
        raise SteerError(
            f"Cannot tell whose home “{text}” is in.", "Type the whole path."
        ) from error
