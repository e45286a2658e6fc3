"""The colours, and the app that wears them. explorer.tcss says what each is used for."""

from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.theme import BUILTIN_THEMES, Theme

DARK = Theme(
    name="dark",
    dark=True,
    background="#14161d",
    surface="#1c1f29",
    panel="#262b38",
    foreground="#dfe2ec",
    primary="#82aaff",
    secondary="#b79cf5",
    accent="#ffc46b",
    error="#ff7585",
    warning="#ffc46b",
    success="#84d99f",
)
LIGHT = Theme(
    name="light",
    dark=False,
    background="#fbf9f4",
    surface="#f2efe7",
    panel="#e7e3d8",
    foreground="#23262f",
    primary="#2a5cc2",
    secondary="#7249c4",
    accent="#a35c00",
    error="#c92e48",
    warning="#a35c00",
    success="#1d7a45",
)

# The ANSI themes have no colours to blend, which the muted inks need.
THEMES = {"dark": DARK, "light": LIGHT} | {
    name: theme
    for name, theme in BUILTIN_THEMES.items()
    if not name.startswith(("ansi", "textual"))
}

Result = TypeVar("Result")


class ThemedApp(App[Result], inherit_bindings=False):
    CSS_PATH = Path(__file__).with_name("explorer.tcss")
    TITLE = "steer-tui"
    ENABLE_COMMAND_PALETTE = False  # we open it ourselves, so that its key can be remapped
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q", "quit", priority=True),
        Binding("ctrl+c", "quit"),
    ]

    def __init__(self, theme: str) -> None:
        super().__init__()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        if THEMES[theme].dark:  # as Textual's default is; a plain assignment parses the CSS twice
            self.set_reactive(App.theme, theme)
            self.stylesheet.set_variables(self.get_css_variables())
        else:
            self.theme = theme
