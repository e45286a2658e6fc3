"""The main screen: lays the panels out, shows the state's view, and hands each the scene."""

from typing import ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.dom import DOMNode
from textual.screen import Screen

from steer_tui.explorer.actions import ACTIONS, GROUPED
from steer_tui.explorer.host import Host
from steer_tui.explorer.keys import bindings_of, key
from steer_tui.explorer.panels.bars import FooterBar, HeaderBar, StatusBar
from steer_tui.explorer.panels.panel import Panel
from steer_tui.explorer.panels.personas import PersonaPanel
from steer_tui.explorer.panels.summary import SummaryPanel
from steer_tui.explorer.panels.title_card import CardPanel
from steer_tui.explorer.panels.top_list import ListPanel
from steer_tui.explorer.panels.view import LAYOUTS, STEERING, Listener
from steer_tui.explorer.views import VIEWS
from steer_tui.session.scene import Scene

INKS = "strong muted faint heading cool dial hot ember rise cursor chip"


class MainScreen(Screen[None], inherit_bindings=False):
    # The panels' inks. They are resolved here, once, since each costs time at the start.
    COMPONENT_CLASSES: ClassVar = {*Screen.COMPONENT_CLASSES, *INKS.split()}
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            key(action.name, action.keys, f"take({action.name!r})", action.title, group)
            for group, actions in GROUPED.items()
            for action in actions
        ),
        *(
            key(*view.OPENER[:2], f"open({name!r})", *view.OPENER[2:])
            for name, view in VIEWS.items()
            if view.OPENER
        ),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (124, "-wide")]
        self.VERTICAL_BREAKPOINTS = [
            (0, "-short"),
            (30, "-tall"),
            (36, "-taller"),
            (46, "-tallest"),
        ]
        self._views = {name: view(scene) for name, view in VIEWS.items()}
        self._header, self._personas = HeaderBar(scene), PersonaPanel(scene)
        self._list, self._summary = ListPanel(scene), SummaryPanel(scene)
        self._status, self._footer = StatusBar(scene), FooterBar(scene)
        self._card = CardPanel(scene)
        self._shown = ""
        self.listener: Listener = self._list  # the panel whose keys are in force
        self.show(scene)

    @property
    def host(self) -> Host:
        return cast(Host, self.app)

    def compose(self) -> ComposeResult:
        beside_list = [view for view in self._views.values() if view.LAYOUT == STEERING]
        yield self._header
        with Container(id="body"):
            yield from (view for view in self._views.values() if view not in beside_list)
            yield Container(self._personas, *beside_list, self._card, id="controls")
            yield Container(self._list, self._summary, id="results")
        yield self._status
        yield self._footer

    def show(self, scene: Scene) -> None:
        view, same_layout = self._views[scene.state.view], scene.state.view == self._shown
        if not same_layout:
            self._shown = view.NAME
            self.update_classes({layout: layout == view.LAYOUT for layout in LAYOUTS})
            for other in self._views.values():
                other.display = other is view
        in_list = scene.state.in_list and view.LAYOUT == STEERING
        self.listener = self._footer.listener = self._list if in_list else view
        self.view = self._status.view = view
        panels = (self._header, self._personas, self._card, self._list, self._summary)
        for panel in (view, *panels, self._status, self._footer):
            panel.show(scene, same_layout=same_layout)
        if self.is_mounted:
            self._status.fit_height()

    def action_take(self, name: str) -> None:
        self.host.act(ACTIONS[name].run(self.host))

    def action_open(self, view: str) -> None:
        self.host.act(self._views[view].open())

    def on_mount(self) -> None:
        self.call_after_refresh(self._after_first_frame)

    def _after_first_frame(self) -> None:
        self.host.in_sight = True
        self.host.redraw()

    def on_resize(self) -> None:
        self._status.fit_height()

    async def on_panel_asked(self, event: Panel.Asked) -> None:
        await self.host.request(event.what)

    async def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        await self._wheel(event, "down")

    async def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        await self._wheel(event, "up")

    async def _wheel(self, event: events.MouseEvent, way: str) -> None:
        """Moves in whichever of the list and the view is under the pointer."""
        other = self.view if self.listener is self._list else self._list
        if other.region.contains(*event.screen_offset):
            await self.host.request("focus")
        await self.host.request(way)


_BOUND: list[type[DOMNode]] = [ListPanel, MainScreen, *VIEWS.values()]
ALL_BINDINGS = {name: binding for kind in _BOUND for name, binding in bindings_of(kind).items()}
