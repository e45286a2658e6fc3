"""Flows that choose what to look at."""

from engine.steering.controllers import CONTROLLERS
from steer_tui.explorer.app import Explorer
from steer_tui.explorer.building import BuildScreen, built
from steer_tui.explorer.dialogs import Choice, among
from steer_tui.explorer.flows.questions import persona_choice, pick, pick_titles
from steer_tui.explorer.session.command import Command


async def why_not(app: Explorer) -> None:
    titles = await pick_titles(app, "Why not…?", "Search for a title that you miss in the list.")
    app.do(Command("why-not", *titles))


async def compare(app: Explorer) -> None:
    query = app.state.query
    choices = [
        persona_choice(app, persona, f"persona {persona.name}")
        for persona in app.session.scene.personas
        if persona != query.persona
    ] + [
        Choice(f"steering {name}", f"{name} steering", f"{query.persona.title}, steered otherwise")
        for name in CONTROLLERS
        if name != query.steering
    ]
    note = "Another persona under the same dials, or another controller."
    kind, name = (await pick(app, "Compare with", note, choices)).split(" ", 1)
    app.do(Command("compare", kind, name))


async def switch_data(app: Explorer) -> None:
    from engine.data.named import NAMED, is_downloaded

    named = [
        Choice(
            name,
            name,
            data.about
            if is_downloaded(name, app.bench.home)
            else f"downloads {data.size} · {data.terms}",
        )
        for name, data in NAMED.items()
    ]
    opened = [
        Choice(spec, bench.recipe.name, spec)
        for spec, bench in app.session.benches.items()
        if spec not in NAMED
    ]

    def search(text: str) -> list[Choice]:
        return [*among(named + opened)(text), *[Choice(text, text, "open this path")] * bool(text)]

    data = await pick(
        app, "Data set", "Pick one, or type the path of a folder, zip or recipe.", search
    )
    if data not in app.session.benches:
        if (bench := built(await app.push_screen_wait(BuildScreen(data, app.bench.home)))) is None:
            return
        data = bench.recipe.spec
        app.session.benches[data] = bench
    app.do(Command("data", data))
