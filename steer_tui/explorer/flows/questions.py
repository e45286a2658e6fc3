"""The questions that flows are made of. Escape at any of them ends the flow."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine import Persona
from steer_tui.explorer.dialogs import (
    MOST_CHOICES,
    Choice,
    Dialog,
    PathPrompt,
    Picker,
    Prompt,
    Source,
    among,
)
from steer_tui.explorer.host import Dropped, Host
from steer_tui.explorer.paths import typed_path
from steer_tui.session.command import Command
from steer_tui.wording import bare_title, title_of

Answer = TypeVar("Answer")


class Offer(NamedTuple):
    label: str
    detail: str
    commands: list[Command]


async def ask(host: Host, dialog: Dialog[Answer]) -> Answer:
    host.redraw()  # the flow may have looked at the disk
    host.typed_ahead = host.typed_ahead or []  # the last answer may have been a click
    dialog.when_ready = host.release_keys
    answer = await host.push_screen_wait(dialog)
    if answer is None:
        raise Dropped
    return answer


async def slowly(host: Host, work: Callable[[], Answer]) -> Answer:
    """Off the screen's thread. Keys that are typed meanwhile wait for the next dialog."""
    host.typed_ahead = host.typed_ahead or []
    return await asyncio.to_thread(work)


async def pick(
    host: Host, title: str, note: str, source: Source | Sequence[Choice], *, slow: bool = False
) -> str:
    search = source if callable(source) else among(source)
    return (await ask(host, Picker(title, note, search, slow=slow)))[0].value


async def pick_command(
    host: Host, title: str, note: str, offers: Callable[[str], list[Offer]], *, slow: bool = False
) -> list[Command]:
    """`offers` searches. Gives the commands of the offer that was picked."""
    commands: dict[str, list[Command]] = {}

    def search(text: str) -> list[Choice]:
        found = offers(text)
        commands.update((repr(offer.commands), offer.commands) for offer in found)
        return [Choice(repr(offer.commands), offer.label, offer.detail) for offer in found]

    return commands[await pick(host, title, note, search, slow=slow)]


async def prompt(
    host: Host,
    title: str,
    note: str,
    accept: Callable[[str], Answer],
    value: str = "",
    *,
    slow: bool = False,
) -> Answer:
    return await ask(host, Prompt(title, note, accept, value, slow=slow))


async def prompt_path(
    host: Host,
    title: str,
    note: str,
    accept: Callable[[Path], Answer],
    value: str = "",
    *,
    slow: bool = False,
) -> Answer:
    dialog = PathPrompt(title, note, lambda text: accept(typed_path(text)), value, slow=slow)
    return await ask(host, dialog)


async def confirm_overwrite(host: Host, what: str) -> None:
    choices = [Choice("no", "No, keep it"), Choice("yes", "Yes, replace it")]
    if await pick(host, "Replace it?", f"There is {what} already.", choices) != "yes":
        raise Dropped


async def pick_titles(
    host: Host, title: str, note: str, *, several: bool = False, modelled: bool = False
) -> list[str]:
    """Titles as commands name them. Before anything is typed, the best known are offered."""
    model = host.model

    def search(text: str) -> list[Choice]:
        return [
            Choice(
                found.id,
                found.title,
                (found.author or "") + " (too few ratings to rank)" * (not found.modelled),
            )
            for found in model.search(text, MOST_CHOICES)
            if found.modelled or not modelled
        ]

    picked = await ask(host, Picker(title, note, search, several=several, slow=True))
    return [f"id:{choice.value}" for choice in picked]


def persona_choice(host: Host, persona: Persona, value: str | None = None) -> Choice:
    seen = " · ".join(bare_title(title_of(host.model, entry.id)) for entry in persona.history[:5])
    return Choice(value or persona.name, persona.title, seen)
