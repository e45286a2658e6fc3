"""What views are made from. A view is one class in `views/`, with its keys, footer and drawing."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import ceil
from typing import ClassVar, NamedTuple

from textual.binding import BindingType

from engine import SteerError
from steer_tui.explorer.flows.personas import on_chosen_title
from steer_tui.explorer.host import Outcome
from steer_tui.explorer.keys import BACK, EXCLUDE, MOVE, PAGE, REMOVE_DIAL, TURN
from steer_tui.explorer.panels.drawing import Line, Span, beside, rule, spaced, window, wrap
from steer_tui.explorer.panels.panel import Panel
from steer_tui.session.command import Change, Command
from steer_tui.session.dial_commands import ChooseDial, Nudge, RemoveDial
from steer_tui.session.persona_commands import Exclude
from steer_tui.session.state import MAIN_VIEW, TOP, State
from steer_tui.session.view_commands import GoToLine, Select, Show, ViewRules
from steer_tui.session.workspace import Workspace

# What a view leaves room for is up to explorer.tcss, since that depends on the terminal's size.
STEERING, ANSWER, READING = LAYOUTS = ("-steering", "-answer", "-reading")
PAGE_LINES = 10
TWO_COLUMNS_FROM = 70
GAP = 2

Page = tuple[str, list[Line]]


class Opener(NamedTuple):
    """The action that opens a view from anywhere."""

    name: str  # what keys.toml calls it
    keys: str
    title: str
    group: str  # in the help


class Listener(Panel, can_focus=True):
    """A panel whose keys can be the ones in force. They come before the screen's."""

    FOCUS_ON_CLICK = False
    BINDINGS: ClassVar[list[BindingType]] = [*MOVE, *TURN, *PAGE, BACK]
    FOOTER: ClassVar[Mapping[str, str]] = {"back": "back"}  # names of actions: what they do here

    def action_turn(self, by: int) -> None:
        self.host.do(Nudge(self.scene.state.dial, by))

    def action_back(self) -> None:
        self.host.do(Show(MAIN_VIEW))

    def step(self, go_to: Callable[[int], Command], at: int, by: int, count: int) -> None:
        """Goes to another of `count` positions, which commands number from 1."""
        at = min(at, count - 1)
        if (target := max(min(at + by, count - 1), 0)) != at and count:
            self.host.do(go_to(target + 1))


class OnTitles(Listener):
    """Up and down choose a title."""

    BINDINGS: ClassVar[list[BindingType]] = [EXCLUDE]

    def action_move(self, by: int) -> None:
        scene = self.scene
        titles = scene.long_list if scene.rank + by > TOP else scene.in_reach
        self.step(Select, scene.rank - 1, by, len(titles))

    def action_exclude(self) -> None:
        self.host.act(on_chosen_title(self.host, Exclude))


class OnDials(Listener):
    """Up and down choose a dial."""

    BINDINGS: ClassVar[list[BindingType]] = [REMOVE_DIAL]

    def action_move(self, by: int) -> None:
        dials = self.scene.dials
        self.host.do(ChooseDial(dials[(dials.index(self.scene.state.dial) + by) % len(dials)]))

    def action_remove_dial(self) -> None:
        self.host.do(RemoveDial(self.scene.state.dial))


class View(Listener, ViewRules):
    LAYOUT: ClassVar[str]
    OPENER: ClassVar[Opener | None] = None
    KEEPS: ClassVar[tuple[str, ...]] = ()  # its actions that still work while the list has the keys

    def open(self) -> Outcome:
        """What the opener does."""
        return Show(MAIN_VIEW if self.display else self.NAME)

    def hint(self) -> str:
        """For the status line, when there is no news."""
        return ""


class Controls(View):
    """A view that stands beside the list, as rows to choose from."""

    DEFAULT_CLASSES = "controls"
    LAYOUT = STEERING

    def action_switch_focus(self) -> None:
        self.host.do(Select(self.scene.state.rank))

    def grid(
        self, title: str, aside: str, count: int, chosen: int, row: Callable[[int, int, bool], Line]
    ) -> list[Line]:
        """A heading over rows in one or two columns, paged to keep the chosen row in view."""
        width, height = self.size
        columns = 2 if width >= TWO_COLUMNS_FROM else 1
        cell, chosen = (width - GAP * (columns - 1)) // columns, min(chosen, count - 1)
        shown = window(count, chosen, columns * (height - 1))
        rows = [row(n, cell, n == chosen and not self.scene.state.in_list) for n in shown]
        depth = ceil(len(rows) / columns)
        lines = beside([rows[:depth], rows[depth:]][:columns], cell, GAP)
        if len(shown) < count:
            aside = f"{shown.start + 1}–{shown.stop} of {count:,}"
        heading = rule(title, width, [Span(aside, "muted")] if aside else None)
        return spaced([[line] for line in (heading, *lines)], int(2 * depth < height))


class Sheet(View):
    """A view that is a page to read, and scrolls."""

    DEFAULT_CLASSES = "sheet"
    LAYOUT = ANSWER
    _most_scroll = 0

    def page(self, width: int) -> Page:
        raise NotImplementedError

    def action_move(self, by: int) -> None:
        self._scroll_by(by)

    def action_page(self, by: int) -> None:
        self._scroll_by(by * PAGE_LINES)

    def action_turn(self, by: int) -> None:
        """No dial is on show."""

    def draw(self, width: int, height: int) -> list[Line]:
        try:
            title, lines = self.page(width)
        except SteerError as error:
            title = self.NAME.capitalize()
            lines = wrap(error.problem, width) + wrap(error.remedy, width, "muted")
        lines, room = [[], *lines], height - 1
        self._most_scroll = max(len(lines) - room, 0)
        top = min(self.scene.state.line, self._most_scroll)
        more = "↑" * (top > 0) + "↓" * (top < self._most_scroll)
        return [
            rule(title, width, [Span(f"more {more}", "dial")] if more else None),
            *lines[top : top + room],
        ]

    def _scroll_by(self, lines: int) -> None:
        self.step(GoToLine, self.scene.state.line, lines, self._most_scroll + 1)


class TitleSheet(OnTitles, Sheet):
    """A page about the chosen title."""

    MARKS_TITLE = True

    action_turn = Listener.action_turn

    @classmethod
    def settled(cls, workspace: Workspace, before: State, after: State, change: Change) -> State:
        """The keys go back to where they were, once this closes."""
        if isinstance(change, Select):
            return replace(after, in_list=before.in_list, line=0)
        return replace(after, in_list=before.in_list) if isinstance(change, GoToLine) else after
