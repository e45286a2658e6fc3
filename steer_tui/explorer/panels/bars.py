"""The single rows at the top and bottom: where you are, what just happened, what to press."""

from typing import TYPE_CHECKING, cast

from engine.workbench.readings import notes, reading
from steer_tui.explorer.panels.drawing import Line, Span, cut, spread, width_of, wrap
from steer_tui.explorer.panels.panel import Panel
from steer_tui.explorer.session.command_line import changed_shape
from steer_tui.explorer.session.shape_options import shape_options

if TYPE_CHECKING:
    from steer_tui.explorer.app import Explorer

MOST_STATUS_LINES = 4


class _Bar(Panel):
    @property
    def explorer(self) -> "Explorer":
        return cast("Explorer", self.app)


class HeaderBar(_Bar):
    def draw(self, width: int, height: int) -> list[Line]:
        state, recipe = self.scene.state, self.scene.bench.recipe
        right = [Span("● REC  ", "hot strong", "record")] if self.explorer.recorder else []
        if action := self.explorer.playing:
            right.append(Span(f" {cut(action, 32)} ", "chip"))
        if state.caption:
            return [spread([Span(state.caption, "strong")], right, width)]
        left = [
            Span("steer-tui", "heading"),
            Span(f"  {recipe.name}", "", "switch-data"),
            Span(f" · scores: {recipe.scores_from}", "muted"),
        ]
        shaped = "shaped · " if changed_shape(state.query.shape) else ""
        steering = [
            Span(f" {shaped}", "dial", "shape"),
            Span(state.query.steering, "cool", "steering"),
        ]
        return [spread(left, [*steering, Span("  " * bool(right)), *right], width)]


class StatusBar(_Bar):
    def draw(self, width: int, height: int) -> list[Line]:
        notice = self.scene.state.notice or self._note()
        lines = wrap(notice, width, "dial") if notice else wrap(self._hint(), width, "muted")[:1]
        return lines[:MOST_STATUS_LINES]

    def fit_height(self) -> None:
        """Grows for a long notice, so that a remedy or a copied command is not cut off."""
        height = len(self.draw(self.size.width or self.app.size.width - 2, 1))
        if height != self.size.height:
            self.styles.height = height

    def _note(self) -> str:
        scene = self.scene
        lists_shown = scene.state.view in ("main", "shape", "history", "compare")
        return " ".join(notes(scene.bench, scene.state.query)) if lists_shown else ""

    def _hint(self) -> str:
        state, key = self.scene.state, self.explorer.keymap.label
        if state.view == "shape":
            options = shape_options(self.scene)
            return options[min(state.line, len(options) - 1)].about
        if state.view != "main" or self.explorer.playing is not None:
            return ""
        if not state.query.notches:
            return f"Press {key('right')} to turn {state.dial} up, and watch the list move."
        means = (
            reading(self.scene.dial(n), self.scene.listing.rows)
            for n in (state.watched, state.dial)
        )
        if any(mean and mean.estimated for mean in means):
            return "~ marks an estimate from the direction, where a title has no known score."
        return ""


class FooterBar(_Bar):
    def draw(self, width: int, height: int) -> list[Line]:
        hints = [
            [Span(keys, "dial strong", action), Span(f" {label}  ", "muted", action)]
            for keys, label, action in self.explorer.hints()
        ]
        while len(hints) > 2 and sum(map(width_of, hints)) > width + 2:
            del hints[-3]  # the last two say how to get help, and out
        return [
            spread(
                [span for hint in hints[:-2] for span in hint], [*hints[-2], *hints[-1]], width + 2
            )
        ]
