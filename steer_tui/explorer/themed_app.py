"""The app that wears the explorer's styles."""

import sys
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver

from steer_tui.themes import DARK, LIGHT

Result = TypeVar("Result")


class ThemedApp(App[Result], inherit_bindings=False):
    CSS_PATH = Path(__file__).with_name("explorer.tcss")
    TITLE = "steer-tui"
    ENABLE_COMMAND_PALETTE = False  # we open it ourselves, so that its key can be remapped
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", priority=True)]

    def __init__(self, theme: str) -> None:
        super().__init__()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = theme

    def rescue(self) -> list[str]:
        """Keeps what a sudden end would lose, and says what it kept."""
        return []

    def get_driver_class(self) -> type[Driver]:
        chosen = super().get_driver_class()
        if sys.platform == "win32":
            return chosen
        from steer_tui.explorer.terminal import Terminal

        return Terminal if chosen is Terminal.__base__ else chosen
