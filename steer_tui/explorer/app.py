"""The explorer: hands each key to its binding, and shows the scene that results."""

from time import monotonic

from textual import events
from textual.timer import Timer

from steer_tui.explorer.dialogs import Dialog
from steer_tui.explorer.flows import saving
from steer_tui.explorer.host import Host
from steer_tui.explorer.keymap import Keymap
from steer_tui.explorer.keys import bindings_of
from steer_tui.explorer.motion import FRAME_SECONDS
from steer_tui.explorer.panels.summary import SummaryPanel
from steer_tui.explorer.panels.top_list import ListPanel
from steer_tui.explorer.screen import ALL_BINDINGS, MainScreen
from steer_tui.session.command import Command
from steer_tui.session.rescue import rescue
from steer_tui.session.session import Session


class Explorer(Host):
    def __init__(self, session: Session, keymap: Keymap | None = None) -> None:
        super().__init__(session, keymap or Keymap(ALL_BINDINGS))
        self._glide: Timer | None = None

    @property
    def animated(self) -> bool:
        """With no terminal there is no one to watch, and every screen is a finished one."""
        return self.animation_level == "full" and not self.is_headless

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self.scene)
        return self.main

    def on_mount(self) -> None:
        self.set_keymap(self.keymap.for_textual())

    def redraw(self) -> None:
        self.theme = self.state.theme
        if self.motion.follow(self.scene) and self.animated:
            self._start_glide()
        self.main.show(self.scene)

    def show_glide(self, frame: float) -> None:
        self.motion.at(frame)
        for kind in (ListPanel, SummaryPanel):
            panel = self.main.query_one(kind)
            panel.show(panel.scene)

    def _start_glide(self) -> None:
        """By the clock, so that a slow terminal drops frames and is not left behind."""
        started = monotonic()

        def move_on() -> None:
            if self.motion.progress < 1 and self.is_running:
                self.show_glide((monotonic() - started) / FRAME_SECONDS)
            else:
                glide.stop()

        if self._glide:
            self._glide.stop()
        self.motion.at(0)
        glide = self._glide = self.set_interval(FRAME_SECONDS, move_on)

    def actions(self) -> list[str]:
        return [*bindings_of(type(self.main.listener)), *bindings_of(MainScreen)]

    async def request(self, what: Command | str) -> None:
        if isinstance(what, Command):
            self.do(what)
            return
        for node in (self.main.listener, self.main):
            if binding := bindings_of(type(node)).get(what):
                await self.run_action(binding.action, node)
                return

    async def press(self, event: events.Key) -> None:
        self.main.set_focus(self.main.listener, scroll_visible=False)
        view = self.main.view
        if kept := [name for name in view.KEEPS if self.keymap.has(name, event)]:
            await self.run_action(self.keymap.bindings[kept[0]].action, view)
        elif active := self.main.active_bindings.get(event.key):
            await self.run_action(active.binding.action, active.node)

    async def on_event(self, event: events.Event) -> None:
        """Keys are taken here, in the order typed, before any can go to the wrong screen."""
        if not isinstance(event, events.Key) or event.is_forwarded or event.key == "ctrl+q":
            await super().on_event(event)
        elif self.typed_ahead is not None:
            self.typed_ahead.append(event)
        elif self.screen is self.main:
            await self.press(event)
        else:
            answering = event.key == "escape" or (event.key == "enter" and self.focused)
            if answering and isinstance(self.screen, Dialog):
                self.typed_ahead = []  # until it is known whose the next key is
            await super().on_event(event)

    def on_app_focus(self) -> None:
        """The person may be back from an import in another window."""
        self.session.refresh()
        self.redraw()

    def rescue(self) -> list[str]:
        return rescue(self.session)

    async def action_quit(self) -> None:
        self.act(saving.leave(self))
