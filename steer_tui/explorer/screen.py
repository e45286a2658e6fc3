"""The main screen: lays the panels out, and hands each the scene."""

from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from steer_tui.explorer.panels.bars import FooterBar, HeaderBar, StatusBar
from steer_tui.explorer.panels.controls import ControlPanel
from steer_tui.explorer.panels.panel import Panel
from steer_tui.explorer.panels.personas import PersonaPanel
from steer_tui.explorer.panels.sheet import SHEET_VIEWS, Sheet
from steer_tui.explorer.panels.summary import SummaryPanel
from steer_tui.explorer.panels.top_list import ListPanel
from steer_tui.explorer.session.scene import Scene

if TYPE_CHECKING:
    from steer_tui.explorer.app import Explorer


class MainScreen(Screen[None], inherit_bindings=False):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (124, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]
        self.sheet, self._status = Sheet(scene), StatusBar(scene)
        self._header, self._footer = HeaderBar(scene), FooterBar(scene)
        self._controls = [PersonaPanel(scene), ControlPanel(scene)]
        self._results = [ListPanel(scene), SummaryPanel(scene)]
        self._body = Container(
            Container(*self._controls, id="controls"),
            Container(*self._results, id="results"),
            id="body",
        )
        self.show(scene)

    @property
    def explorer(self) -> "Explorer":
        return cast("Explorer", self.app)

    def compose(self) -> ComposeResult:
        yield from (self._header, self._body, self.sheet, self._status, self._footer)

    def show(self, scene: Scene) -> None:
        on_sheet = scene.state.view in SHEET_VIEWS
        same_layout = self.sheet.display == on_sheet and self._body.display != on_sheet
        self.sheet.display, self._body.display = on_sheet, not on_sheet
        for panel in [self.sheet] if on_sheet else self._controls + self._results:
            panel.show(scene, same_layout=same_layout)
        for bar in (self._header, self._status, self._footer):
            bar.show(scene)
        if self.is_mounted:
            self._status.fit_height()

    def on_resize(self) -> None:
        self._status.fit_height()

    def on_panel_asked(self, event: Panel.Asked) -> None:
        self.explorer.act(event.what)

    def on_mouse_scroll_down(self) -> None:
        self.explorer.act("down")

    def on_mouse_scroll_up(self) -> None:
        self.explorer.act("up")
