"""What the plain keys mean where the person is now. Each gives a command, or None for nothing."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from engine.errors import SteerError
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.shape_options import shape_options

if TYPE_CHECKING:
    from steer_tui.explorer.app import Explorer

Move = Callable[["Explorer"], Command | None]
PAGE = 10


def vertical(app: "Explorer", by: int) -> Command | None:
    state, scene = app.state, app.session.scene
    if state.on_a_title:
        return _stepped(
            "select", min(state.rank, len(scene.listing.rows)) - 1, by, len(scene.listing.rows)
        )
    if state.view == "shape":
        return _stepped("line", state.line, by, len(shape_options(scene)))
    if state.view == "history":
        persona = state.query.persona
        return _stepped("line", state.line, by, len(persona.history + persona.unwanted))
    if state.view in ("help", "report", "why-not"):
        return _stepped("line", state.line, by, app.main.sheet.most_scroll + 1)
    return Command("dial", state.dials[(state.dials.index(state.dial) + by) % len(state.dials)])


def paging(app: "Explorer", by: int) -> Command | None:
    if app.state.view in ("why", "card"):
        return _stepped("line", app.state.line, by * PAGE, app.main.sheet.most_scroll + 1)
    on_dials = app.state.view in ("main", "compare") and not app.state.in_list
    return None if on_dials else vertical(app, by * PAGE)


def sideways(app: "Explorer", by: int) -> Command | None:
    state, scene = app.state, app.session.scene
    if state.view == "shape" and not state.in_list:
        options = shape_options(scene)
        return options[min(state.line, len(options) - 1)].stepped(by)
    if state.view == "report":
        from steer_tui.explorer.panels.reading_matter import report_pages

        with suppress(SteerError):  # the sheet says why there is no report
            return _stepped(
                "page", state.page, by, len(report_pages(scene, app.main.sheet.size.width))
            )
    if state.view in ("help", "report", "card") or (state.view == "history" and not state.in_list):
        return None
    return Command("nudge", state.dial, f"{by:+d}")


def switch_focus(app: "Explorer") -> Command | None:
    state = app.state
    if state.view not in ("main", "shape", "history"):
        return None
    if not state.in_list:
        return Command("select", state.rank)
    return Command("dial", state.dial) if state.view == "main" else Command("line", state.line + 1)


def back(app: "Explorer") -> Command | None:
    if app.state.view != "main":
        return Command("show", "main")
    return Command("dial", app.state.dial) if app.state.in_list else None


def toggling(view: str) -> Move:
    return lambda app: Command("show", "main" if app.state.view == view else view)


def marking(verb: str) -> Move:
    def mark(app: "Explorer") -> Command | None:
        row = app.session.scene.chosen_row
        if not app.state.on_a_title:  # never act on a cursor that cannot be seen
            app.do(Command("show", "history" if app.state.view == "history" else "main"))
            app.do(Command("select", app.state.rank))
            app.tell("Choose a title, then do that again.")
            return None
        return None if row is None else Command(verb, f"id:{app.bench.catalogue.ids[row]}")

    return mark


def persona(app: "Explorer", by: int) -> Command:
    names = [persona.name for persona in app.session.scene.personas]
    return Command("persona", names[(names.index(app.state.query.persona.name) + by) % len(names)])


def apply_change(app: "Explorer") -> Command | None:
    if app.state.view != "why-not":
        app.tell("Ask “why not…?” first.")
        return None
    change = app.session.scene.why_not.change
    return (
        Command("set", *(word for name, n in change for word in (name, f"{n:+g}")))
        if change
        else None
    )


def toggle_steering(app: "Explorer") -> Command:
    return Command(
        "steering", "classic" if app.state.query.steering == "calibrated" else "calibrated"
    )


def toggle_theme(app: "Explorer") -> Command:
    return Command("theme", "light" if app.current_theme.dark else "dark")


def _stepped(verb: str, at: int, by: int, count: int) -> Command | None:
    """The command for another of `count` positions, which commands number from 1."""
    at = min(at, count - 1)
    target = min(max(at + by, 0), count - 1)
    return Command(verb, target + 1) if target != at else None
