"""The main screen: lays the panels out, and hands each the scene."""

from typing import TYPE_CHECKING, ClassVar, cast

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from steer_tui.explorer.panels.bars import FooterBar, HeaderBar, StatusBar
from steer_tui.explorer.panels.controls import ControlPanel
from steer_tui.explorer.panels.panel import Panel
from steer_tui.explorer.panels.personas import PersonaPanel
from steer_tui.explorer.panels.sheet import Sheet
from steer_tui.explorer.panels.summary import SummaryPanel
from steer_tui.explorer.panels.top_list import ListPanel
from steer_tui.explorer.session.scene import Scene

if TYPE_CHECKING:
    from steer_tui.explorer.app import Explorer

INKS = "strong muted faint heading cool dial hot ember rise cursor chip"
# Which parts a view has on show is up to explorer.tcss, since that depends on the room.
LAYOUTS = dict.fromkeys(("why", "why-not", "card"), "-answer") | dict.fromkeys(
    ("help", "report"), "-reading"
)


class MainScreen(Screen[None], inherit_bindings=False):
    # The panels' inks. They are resolved here, once, since each costs time at the start.
    COMPONENT_CLASSES: ClassVar = {*Screen.COMPONENT_CLASSES, *INKS.split()}

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (124, "-wide")]
        self.VERTICAL_BREAKPOINTS = [
            (0, "-short"),
            (30, "-tall"),
            (36, "-taller"),
            (46, "-tallest"),
        ]
        self.sheet, self._status = Sheet(scene), StatusBar(scene)
        self._bars = [HeaderBar(scene), self._status, FooterBar(scene)]
        self._controls = [PersonaPanel(scene), ControlPanel(scene)]
        self._results = [ListPanel(scene), SummaryPanel(scene)]
        self._layout_name = ""
        self.show(scene)

    @property
    def explorer(self) -> "Explorer":
        return cast("Explorer", self.app)

    def compose(self) -> ComposeResult:
        yield self._bars[0]
        with Container(id="body"):
            yield self.sheet
            yield Container(*self._controls, id="controls")
            yield Container(*self._results, id="results")
        yield from self._bars[1:]

    def show(self, scene: Scene) -> None:
        layout = LAYOUTS.get(scene.state.view, "-steering")
        same_layout = layout == self._layout_name
        if not same_layout:
            self.update_classes({name: name == layout for name in ("-steering", *LAYOUTS.values())})
            self._layout_name = layout
        for panel in (self.sheet, *self._controls, *self._results, *self._bars):
            panel.show(scene, same_layout=same_layout)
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
