"""The dials as centered sliders; or, in their place, the list's shape or the persona's history."""

from collections.abc import Callable
from math import ceil

from rich.cells import cell_len

from engine.workbench.readings import ALL_NOTCHES, drift, reach
from steer_tui.explorer.panels.drawing import (
    Line,
    Span,
    beside,
    fit,
    marked,
    moved_by,
    padded,
    rule,
    short_title,
    spaced,
    window,
    wrap,
)
from steer_tui.explorer.panels.panel import Panel
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.shape_options import shape_options
from steer_tui.wording import signed

TWO_COLUMNS_FROM = 70
GAP = 2
NOTICEABLE = 0.005


class ControlPanel(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        state = self.scene.state
        persona = state.query.persona
        if state.view == "shape":
            count = len(shape_options(self.scene))
            return self._grid("Shape the list", "", count, state.line, self._option, width, height)
        if state.view == "history":
            title, count = f"History of {persona.title}", len(persona.history + persona.unwanted)
            if not count:
                empty = (
                    f"Empty. Add a {self.scene.bench.recipe.noun}, or mark one in the list as seen."
                )
                return [rule(title, width), [], *wrap(empty, width, "muted")]
            return self._grid(title, "", count, state.line, self._entry, width, height)
        aside = "change in the list's mean" if state.query.notches else ""
        chosen = state.dials.index(state.dial)
        return self._grid("Dials", aside, len(state.dials), chosen, self._dial, width, height)

    def _grid(
        self,
        title: str,
        aside: str,
        count: int,
        chosen: int,
        row: Callable[[int, int, bool], Line],
        width: int,
        height: int,
    ) -> list[Line]:
        """A heading over rows in one or two columns, paged to keep the chosen row in view."""
        columns = 2 if width >= TWO_COLUMNS_FROM else 1
        cell, chosen = (width - GAP * (columns - 1)) // columns, min(chosen, count - 1)
        shown = window(count, chosen, columns * (height - 1))
        rows = [row(n, cell, n == chosen and not self.scene.state.in_list) for n in shown]
        depth = ceil(len(rows) / columns)
        lines = beside([rows[:depth], rows[depth:]][:columns], cell, GAP)
        if len(shown) < count:
            aside = f"{shown.start + 1}–{shown.stop} of {count:,}"
        heading = rule(title, width, [Span(aside, "muted")] if aside else None)
        return spaced([[line] for line in (heading, *lines)], int(2 * depth < height))

    def _dial(self, n: int, width: int, chosen: bool) -> Line:
        scene = self.scene
        name, names = scene.state.dials[n], scene.state.dials
        notch = scene.state.query.notch(name)
        ink = "hot" if name == scene.state.watched else "dial"
        label = min(max(map(cell_len, names)), max(width - 25, 8), 20)
        step = min(max((width - label - 15) // 10, 1), 3)
        moved = drift(scene.dial(name), scene.listing)
        line = [
            Span(fit(name, label) + " ", "strong" if notch or chosen else ""),
            *self._slider(name, step, ink),
            Span(f" {signed(notch) if notch else '':>2} ", f"strong {ink}"),
            Span(
                f"{moved_by(moved):>6}" if abs(moved.value) >= NOTICEABLE else "",
                ink if notch else "muted",
            ),
        ]
        return marked(padded(line, width - 2), chosen, Command("dial", name))

    def _slider(self, name: str, step: int, ink: str) -> Line:
        """A track of eleven notches. On the chosen dial, those with nothing to offer are dotted."""
        bench, query = self.scene.bench, self.scene.state.query
        notch, lowest, highest = query.notch(name), ALL_NOTCHES[0], ALL_NOTCHES[-1]
        if name == self.scene.state.dial:
            lowest, highest = -reach(bench, query, name, -1), reach(bench, query, name, 1)
        spans = []
        for cell in range(ALL_NOTCHES[0] * step, ALL_NOTCHES[-1] * step + 1):
            at = cell / step
            if at == notch:
                mark = ("●", ink if notch else "muted")
            elif min(notch, 0) <= at <= max(notch, 0):
                mark = ("━" if at else "┝" if notch > 0 else "┥", ink)
            else:
                mark = ("─" if lowest <= at <= highest else "·", "faint")
            spans.append(Span(*mark, Command("set", name, round(at))))
        return spans

    def _option(self, n: int, width: int, chosen: bool) -> Line:
        option = shape_options(self.scene)[n]
        line = [
            Span(fit(option.label, 16), "strong" if chosen else ""),
            Span("‹ ", "muted", option.stepped(-1)),
            Span(option.value, "dial" if option.value != option.default else "", option.stepped(1)),
            Span(" ›", "muted", option.stepped(1)),
        ]
        return marked(padded(line, width - 2), chosen, Command("line", n + 1))

    def _entry(self, n: int, width: int, chosen: bool) -> Line:
        persona = self.scene.state.query.persona
        entry, wanted = (persona.history + persona.unwanted)[n], n < len(persona.history)
        note = "" if entry.stars is None else f" {entry.stars:g}/5"
        note = note if wanted else " not wanted"
        title = short_title(self.scene.bench.title_of(entry.id), width - 2 - len(note))
        line = [Span(title, "" if wanted else "muted"), Span(note, "muted")]
        return marked(padded(line, width - 2), chosen, Command("line", n + 1))
