"""The single rows at the top and bottom: where you are, what just happened, what to press."""

from steer_tui.explorer.panels.drawing import Line, Span, cut, spread, width_of, wrap
from steer_tui.explorer.panels.panel import Panel
from steer_tui.explorer.panels.view import STEERING, Listener, View
from steer_tui.session.command_line import changed_options
from steer_tui.session.state import DEFAULT_STEERING

MOST_STATUS_LINES = 4


class HeaderBar(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        state, data = self.scene.state, self.scene.model.data
        right = [Span("● REC  ", "hot strong", "record")] if self.host.recorder else []
        if action := self.host.playing:
            right.append(Span(f" {cut(action, 32)} ", "chip"))
        if state.caption:
            return [spread([Span(state.caption, "strong")], right, width)]
        left = [
            Span("steer-tui", "heading"),
            Span(f"  {data.name}", "", "switch-data"),
            Span(f" · scores: {data.scores_from}", "muted"),
        ]
        options, tidy = state.query.options, self.scene.workspace.tidy_options
        shaped = any(
            value != getattr(tidy, name) for name, value in changed_options(options).items()
        )
        steering = [Span(" shaped", "dial", "shape")] * shaped
        if state.query.steering != DEFAULT_STEERING:
            steering.append(Span(f" {state.query.steering}", "cool", "steering"))
        if starred := len(state.query.persona.shortlist):
            steering.append(Span(f"  ★ {starred}", "dial", "shortlist"))
        return [spread(left, [*steering, Span("  " * bool(right)), *right], width)]


class StatusBar(Panel):
    view: View

    def draw(self, width: int, height: int) -> list[Line]:
        notice = self.scene.state.notice or self._note()
        lines = (
            wrap(notice, width, "dial") if notice else wrap(self.view.hint(), width, "muted")[:1]
        )
        return lines[:MOST_STATUS_LINES]

    def fit_height(self) -> None:
        """Grows for a long notice, so that a remedy or a copied command is not cut off."""
        height = len(self.draw(self.size.width or self.app.size.width - 2, 1))
        if height != self.size.height:
            self.styles.height = height

    def _note(self) -> str:
        return " ".join(self.scene.listing.result.notes) if self.view.LAYOUT == STEERING else ""


class FooterBar(Panel):
    listener: Listener

    def draw(self, width: int, height: int) -> list[Line]:
        hints = [
            [Span(keys, "dial strong", action), Span(f" {label}  ", "muted", action)]
            for keys, label, action in self.host.hints(self.listener.FOOTER)
        ]
        while len(hints) > 2 and sum(map(width_of, hints)) > width + 2:
            del hints[-3]  # the last two say how to get help, and out
        left, right = ([span for hint in end for span in hint] for end in (hints[:-2], hints[-2:]))
        return [spread(left, right, width + 2)]
