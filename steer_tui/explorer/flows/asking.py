"""Flows that say what is wanted: in words, as limits, or by a title."""

from engine import SteerError
from steer_tui.explorer.ask_dialog import AskDialog
from steer_tui.explorer.dialogs import Choice
from steer_tui.explorer.flows.personas import on_chosen_title
from steer_tui.explorer.flows.questions import ask, persona_choice, pick, slowly
from steer_tui.explorer.host import Host
from steer_tui.session.command import Command
from steer_tui.session.request_commands import (
    AddLimit,
    Alone,
    Among,
    Ask,
    MoreLike,
    RemoveLimit,
    Together,
    standing_limits,
)

# Each is offered where the catalogue has what it needs.
EXAMPLES = {
    "runtime": ["cosy 90s, under two hours", "scary but not gory", "like Alien but funnier"],
    "age": ["something spooky for a seven-year-old"],
    "director": ["a heist, nothing before 2000"],
}
LIMITS = {
    "age": "age<=9",
    "runtime": "runtime<=120",
    "year": "year>=1990",
    "genre": "genre!=",
    "director": "director=",
    "author": "author=",
}


async def ask_in_words(host: Host) -> None:
    model, within, dials = host.model, standing_limits(host.state), host.scene.dials
    examples = [text for name in model.limit_names for text in EXAMPLES.get(name, ())]
    plain = [f"a bit {dials[0]}", f"very {dials[len(dials) // 2]} but not {dials[-1]}"]
    dialog = AskDialog(
        examples if model.data.noun == "film" and examples else plain,
        host.state.asked,
        lambda text: model.read(text, within),
        model.suggest,
    )
    host.do(Ask(await ask(host, dialog)))


async def limits(host: Host) -> None:
    model, active = host.model, host.state.query.limits
    whole = [LIMITS[name] for name in model.limit_names if LIMITS.get(name, "=")[-1] != "="]
    examples = [*whole, f"{host.state.watched}<=0.3"]

    def search(text: str) -> list[Choice]:
        if not text:
            return [
                *(Choice(f"-{limit}", limit, "is on: enter takes it off") for limit in active),
                *(
                    Choice(f"+{limit}", limit, "for example")
                    for limit in examples
                    if limit not in active
                ),
            ]
        try:
            return [Choice(f"+{model.limit(text)}", model.limit(text), "enter adds it")]
        except SteerError as error:
            if any(sign in text for sign in "<>=≤≥≠"):
                raise
            named = [limit for limit in examples if limit.startswith(text.lower())]
            if not named:
                raise error from None
            return [Choice(f"+{limit}", limit, "for example") for limit in named]

    note = f"Type one on {', '.join(model.limit_names[:7])} or any tag: genre!=horror, say."
    picked = await pick(host, "Limits", note, search)
    host.do(AddLimit(picked[1:]) if picked[0] == "+" else RemoveLimit(picked[1:]))


async def like_chosen(host: Host, kind: type[MoreLike]) -> None:
    if isinstance(command := on_chosen_title(host, kind), MoreLike):
        model = host.model
        await slowly(host, lambda: model.dial_toward(model.find(command.title).id))
        host.do(command)


def toggle_watchlist(host: Host) -> Command:
    return Among("all" if host.state.query.among else "watchlist")


async def together(host: Host) -> None:
    """From a comparison of two people, it needs to ask nothing."""
    host.session.refresh()
    query, rival = host.state.query, host.state.rival
    if rival and not isinstance(rival, str):
        host.do(Together(rival.name))
        return
    present = {query.persona.name, *(person.name for person in query.company)}
    choices = [
        Choice(f"-{p.name}", p.title, "is here: enter sends them away") for p in query.company
    ]
    choices += [
        persona_choice(host, p, f"+{p.name}") for p in host.scene.personas if p.name not in present
    ]
    note = "One list of what none has seen, chosen for whoever would like it least."
    picked = await pick(host, "Who else is watching?", note, choices)
    host.do(Together(picked[1:]) if picked[0] == "+" else Alone(picked[1:]))
