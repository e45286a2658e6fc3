"""A scrolling page that holds an answer, the help or the report."""

from typing import TYPE_CHECKING, cast

from steer_tui.explorer.panels.drawing import Line, Span, rule
from steer_tui.explorer.panels.panel import Panel

if TYPE_CHECKING:
    from steer_tui.explorer.app import Explorer


class Sheet(Panel):
    most_scroll = 0

    def draw(self, width: int, height: int) -> list[Line]:
        from steer_tui.explorer.panels import answers, reading_matter

        scene, explorer = self.scene, cast("Explorer", self.app)
        match scene.state.view:
            case "why":
                title, lines = answers.why_this(scene, width)
            case "why-not":
                title, lines = answers.why_not(scene, width, explorer.keymap.label("apply"))
            case "card":
                title, lines = answers.dial_card(scene, width)
            case "report":
                title, lines = reading_matter.report(scene, width)
            case _:
                title, lines = reading_matter.help_page(scene, width, explorer.keymap)
        lines, room = [[], *lines], height - 1
        self.most_scroll = max(len(lines) - room, 0)
        top = min(scene.state.line, self.most_scroll)
        more = "↑" * (top > 0) + "↓" * (top < self.most_scroll)
        return [
            rule(title, width, [Span(f"more {more}", "dial")] if more else None),
            *lines[top : top + room],
        ]
