"""The top-10, or two of them side by side."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import BindingType

from engine import Item
from steer_tui.explorer.keys import FOCUS
from steer_tui.explorer.panels.drawing import (
    Line,
    Span,
    bar,
    beside,
    cut,
    fit,
    marked,
    number,
    padded,
    rule,
    short_title,
    spaced,
    wrap,
)
from steer_tui.explorer.panels.view import OnTitles
from steer_tui.session.scene import Listing, reading
from steer_tui.session.state import TOP
from steer_tui.session.view_commands import Select, Show
from steer_tui.wording import PLACED, byline, movement

GAP = 3
MOST_FITS = 3  # columns; a card has everyone's
MOVEMENT_INKS = {"n": "rise strong", "▲": "rise", "▼": "muted", "·": "faint"}


class ListPanel(OnTitles):
    BINDINGS: ClassVar[list[BindingType]] = [FOCUS]
    FOOTER: ClassVar = {
        "up down": "title",
        "title": "card",
        "star": "star",
        "less-like more-like": "like this",
        "focus": "back",
        "why": "why",
        "seen": "seen",
        "exclude": "not wanted",
    }

    def action_page(self, by: int) -> None:
        self.action_move(by * TOP)

    def action_switch_focus(self) -> None:
        self.host.do(self.host.session.views[self.scene.state.view].refocusing(self.scene.state))

    def action_back(self) -> None:
        self.action_switch_focus()

    def draw(self, width: int, height: int) -> list[Line]:
        scene, top = self.scene, TOP
        depth = 3 if height > 3 * top else 2 if height > 2 * top else 1  # lines for each title
        if scene.rival_listing is None:
            return self._single(width, depth)
        half, sides = (width - GAP) // 2, (scene.listing, scene.rival_listing)
        return beside([self._side(*pair, half, depth) for pair in (sides, sides[::-1])], half, GAP)

    def _single(self, width: int, depth: int) -> list[Line]:
        scene, state = self.scene, self.scene.state
        bar_width = 14 if width >= 84 else 10 if width >= 60 else 4
        columns, column = self._columns(), width // 8
        heading = [Span(fit(state.watched, bar_width + 6), "hot")]
        heading += [Span(_right(name, column), ink) for name, ink, _ in columns]
        room, rows = width - 2 - bar_width - 6 - column * len(columns), []
        first = max(scene.rank - 1, 0) // TOP * TOP
        for rank, item in enumerate(scene.in_reach[first : first + TOP], first + 1):
            lines = self._titled(item, rank, room, depth)
            lines[0] += self._watched(item, bar_width)
            lines[0] += [Span(_right(cell(item), column), ink) for _, ink, cell in columns]
            chosen = scene.on_a_title and item is scene.chosen
            click = Show("title") if chosen else Select(rank)
            rows.append([marked(line, chosen and not n, click) for n, line in enumerate(lines)])
        span = f"{first + 1} to {first + len(rows)}" if first else f"Top {TOP}"
        return self._headed(
            rule(f"{span} for {state.query.whose}", width, heading), rows, width, depth
        )

    def _columns(self) -> list[tuple[str, str, Callable[[Item], str]]]:
        """Beside the watched tag: each person's fit in a group, or else the chosen dial's score."""
        state, people = self.scene.state, self.scene.state.query.people
        if people[1:]:
            named = people if len(people) <= MOST_FITS else []
            return [(p.name, "cool", partial(_fit, [p.name])) for p in named] or [
                ("least fit", "cool", partial(_fit, [p.name for p in people]))
            ]
        on_dial = (state.dial, "dial", lambda item: number(reading([item], state.dial)))
        return [on_dial] if state.dial != state.watched else []

    def _side(self, listing: Listing, other: Listing, width: int, depth: int) -> list[Line]:
        query, bar_width = listing.query, 8 if width >= 60 else 4 if width >= 44 else 0
        title = query.whose if query.steering == other.query.steering else query.steering
        rows = []
        for rank, item in enumerate(listing.items, 1):
            lines = self._titled(item, rank, width - bar_width - 6, depth, item.id in other.ids)
            rows.append([lines[0] + self._watched(item, bar_width), *lines[1:]])
        heading = rule(title, width, [Span(cut(self.scene.state.watched, 12), "hot")])
        return self._headed(heading, rows, width, depth)

    def _headed(self, heading: Line, rows: list[list[Line]], width: int, depth: int) -> list[Line]:
        empty = f"No {self.scene.model.data.noun} is left to list. Ease a dial or a limit."
        return spaced([[heading], *(rows or [[[], *wrap(empty, width, "muted")]])], depth // 3)

    def _titled(
        self, item: Item, rank: int, width: int, depth: int, shared: bool = False
    ) -> list[Line]:
        """Rank, movement and title; then author and genres, on a second line if there is one."""
        query = self.scene.state.query
        marks = f" {PLACED}" * item.placed_by_tags + " ★" * (item.id in query.persona.shortlist)
        moved, room, author = movement(rank, item.rank_at_rest), width - 8, item.author
        title = ("= " if shared else "") + short_title(item.title, room - 2 * shared - len(marks))
        line = [
            Span(f"{rank:>2} "[:3], "muted"),
            Span(f"{moved:^3} " if query.notches else "    ", MOVEMENT_INKS[moved[0]]),
            Span(title, "cool" if shared else "strong" if moved == "new" else ""),
            *(Span(f" {mark}", "dial" if mark == "★" else "faint") for mark in marks.split()),
        ]
        if depth == 1:
            if author and cell_len(title + marks + author) + 2 <= room:
                line.append(Span(f"  {author}", "muted"))
            return [padded(line, width)]
        details = byline(self.scene.model, item.id, 4)
        return [padded(line, width), [Span(" " * 7 + cut(details, room), "muted")]]

    def _watched(self, item: Item, bar_width: int) -> Line:
        score = reading([item], self.scene.state.watched)
        assert score is not None
        ink = "ember" if score.estimated else "hot"
        return [*bar(score.value, bar_width, ink), Span(f"{number(score):>6}")]


def _fit(names: list[str], item: Item) -> str:
    return f"{min(item.fit[name] for name in names):.0%}"


def _right(text: str, width: int) -> str:
    text = cut(text, width - 1)
    return " " * (width - cell_len(text)) + text
