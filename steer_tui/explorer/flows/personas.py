"""Flows that choose a persona, and edit its history."""

from collections.abc import Callable

from steer_tui.explorer.dialogs import Choice, among
from steer_tui.explorer.flows.questions import persona_choice, pick
from steer_tui.explorer.host import Host
from steer_tui.session.command import Command
from steer_tui.session.persona_commands import MarkSeen, Star, Unstar, go_to_persona
from steer_tui.session.state import MAIN_VIEW
from steer_tui.session.view_commands import Select, Show

USERS_OFFERED = 8


def step(host: Host, by: int) -> Command:
    host.session.refresh()
    names = [persona.name for persona in host.scene.personas]
    at = names.index(host.state.query.persona.name)
    return go_to_persona(host.state, names[(at + by) % len(names)])


async def open_persona(host: Host) -> None:
    host.session.refresh()
    personas = among([persona_choice(host, persona) for persona in host.scene.personas])
    user_ids = host.model.user_ids

    def search(text: str) -> list[Choice]:
        typed = text.removeprefix("user").strip(" :")
        users = sorted((user for user in user_ids if text and user.startswith(typed)), key=len)
        found = (host.model.persona(f"user:{user}") for user in users[:USERS_OFFERED])
        return [*personas(text), *(persona_choice(host, user) for user in found)]

    note = f"Search by name, or type the id of one of the {len(user_ids):,} users."
    name = await pick(host, "Whose taste", note, search)
    host.do(go_to_persona(host.state, name))


def new_persona(host: Host) -> Command:
    host.do(go_to_persona(host.state, "nobody"))
    return Show("history")


def mark_seen(host: Host) -> Command | None:
    return on_chosen_title(host, MarkSeen)


def toggle_star(host: Host) -> Command | None:
    chosen = host.scene.chosen
    starred = chosen and chosen.id in host.state.query.persona.shortlist
    return on_chosen_title(host, Unstar if starred else Star)


def on_chosen_title(host: Host, command: Callable[[str], Command]) -> Command | None:
    """Never acts on a cursor that cannot be seen: it shows the cursor first."""
    if host.scene.on_a_title:
        return command(f"id:{item.id}") if (item := host.scene.chosen) else None
    if "focus" not in host.actions():
        host.do(Show(MAIN_VIEW))
    host.do(Select(host.state.rank))
    host.tell("Choose a title, then do that again.")
    return None
