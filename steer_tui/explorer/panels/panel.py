"""The base of every panel: paints the lines that `draw` gives, and passes clicks on."""

from dataclasses import dataclass
from typing import cast

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from steer_tui.explorer.host import Host
from steer_tui.explorer.panels.drawing import Line
from steer_tui.session.command import Command
from steer_tui.session.dial_commands import SetDials, set_dial
from steer_tui.session.scene import Scene


class Panel(Widget):
    ALLOW_SELECT = False  # dragging moves sliders

    @dataclass
    class Asked(Message):
        """The mouse asked for a command, or for an action by name."""

        what: Command | str

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self._lines: list[Line] = []
        self._drawn_at: Size | None = None
        self._inks: dict[str | Style, Style] = {}
        self._dragged: SetDials | None = None

    @property
    def host(self) -> Host:
        return cast(Host, self.app)

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def show(self, scene: Scene, *, same_layout: bool = True) -> None:
        """Repaints the lines that differ, which keeps a held key from lagging."""
        self.scene = scene
        size = self.size
        if not same_layout or self._drawn_at != size or not size:
            self._drawn_at = None
            self.refresh()
            return
        old, self._lines = self._lines, self.draw(*size)
        rows = range(min(max(len(old), len(self._lines)), size.height))
        if changed := [y for y in rows if old[y : y + 1] != self._lines[y : y + 1]]:
            self.refresh(*(Region(0, y, size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        size = self.size
        if self._drawn_at != size:
            self._lines, self._drawn_at = self.draw(*size), size
        line = self._lines[y] if y < len(self._lines) else []
        strip = Strip([Segment(span.text, self._style(span.ink)) for span in line if span.text])
        return strip.simplify().adjust_cell_length(size.width, self._style(""))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._inks.clear()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and (what := self._under(event)):
            self._dragged = what if isinstance(what, SetDials) else None
            self.post_message(self.Asked(what))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Drags a slider's knob, and keeps to that slider."""
        what, last = self._under(event), self._dragged
        if event.button != 1:
            self._dragged = None
        elif last and isinstance(what, SetDials) and what != last:
            self._dragged = set_dial(last.notches[0][0], what.notches[0][1])
            self.post_message(self.Asked(self._dragged))

    def _under(self, event: events.MouseEvent) -> Command | str | None:
        at = event.get_content_offset(self)
        x = 0
        for span in self._lines[at.y] if at is not None and at.y < len(self._lines) else []:
            x += cell_len(span.text)
            if at is not None and at.x < x:
                return span.click
        return None

    def _style(self, ink: str | Style) -> Style:
        if ink not in self._inks:
            parts = [ink] if isinstance(ink, Style) else map(self._ink, ink.split())
            self._inks[ink] = sum(parts, self.rich_style)
        return self._inks[ink]

    def _ink(self, name: str) -> Style:
        """Only what the ink itself sets, so that inks combine."""
        blended, own = (
            self.screen.get_component_rich_style(name, partial=p) for p in (False, True)
        )
        return Style(
            color=blended.color if own.color else None,
            bgcolor=blended.bgcolor if own.bgcolor else None,
            bold=own.bold,
        )
