"""The dials as centered sliders."""

from itertools import groupby

from rich.cells import cell_len

from steer_tui.explorer.panels.drawing import Line, Span, fit, marked, moved_by, padded
from steer_tui.explorer.panels.sweep import ALL_NOTCHES, Sweep, sweep
from steer_tui.explorer.panels.view import Controls, OnDials
from steer_tui.session.dial_commands import ChooseDial, Release, set_dial
from steer_tui.wording import signed

NOTICEABLE = 0.005
LONG_TRACKS_FROM = 48
HELD_WELL = 0.03  # a held dial that drifts further shows by how much


class DialControls(OnDials, Controls):
    def draw(self, width: int, height: int) -> list[Line]:
        dials, state = self.scene.dials, self.scene.state
        aside = "change in the list's mean" if state.query.notches else ""
        return self.grid("Dials", aside, len(dials), dials.index(state.dial), self._dial)

    def _dial(self, n: int, width: int, chosen: bool) -> Line:
        scene, query = self.scene, self.scene.state.query
        name = scene.dials[n]
        notch, moved = query.notch(name), scene.listing.drift(name)
        ink = "hot" if name == scene.barred else "dial"
        track = 20 if width >= LONG_TRACKS_FROM else 10  # at least; a long name gives way
        label = min(max(map(cell_len, scene.dials)), max(width - track - 15, 8), 20)
        step = min(max((width - label - 15) // 10, 1), 3)
        change = Span(f"{moved_by(moved):>6}", ink if notch else "muted")
        if name in query.held and abs(moved.value) < HELD_WELL:
            change = Span(f"{'held':>6}", "cool", Release(name))
        elif abs(moved.value) < NOTICEABLE:
            change = Span("")
        line = [
            Span(fit(name, label) + " ", "strong" if notch or chosen else ""),
            *self._slider(name, step, ink),
            Span(f" {signed(notch) if notch else '':>2} ", f"strong {ink}"),
            change,
        ]
        return marked(padded(line, width - 2), chosen, ChooseDial(name))

    def _slider(self, name: str, step: int, ink: str) -> Line:
        """A track of eleven notches. On the chosen dial, those with nothing to offer are dotted."""
        query, whole = self.scene.state.query, Sweep([], ALL_NOTCHES[0], ALL_NOTCHES[-1])
        notch = query.notch(name)
        _, lowest, highest = (name == self.scene.state.dial and sweep(self.host)) or whole
        cells = []
        for cell in range(ALL_NOTCHES[0] * step, ALL_NOTCHES[-1] * step + 1):
            at = cell / step
            if at == notch:
                mark = ("■", "cool") if name in query.held else ("●", ink if notch else "muted")
            elif min(notch, 0) <= at <= max(notch, 0):
                mark = ("━" if at else "┝" if notch > 0 else "┥", ink)
            else:
                mark = ("─" if lowest <= at <= highest else "·", "faint")
            cells.append((*mark, round(at)))
        runs = ((*cell, len(list(run))) for cell, run in groupby(cells))
        return [Span(mark * n, ink, set_dial(name, at)) for mark, ink, at, n in runs]
