"""The top-10, or two of them side by side."""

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
from steer_tui.wording import byline, movement

GAP = 3
MOVEMENT_INKS = {"n": "rise strong", "▲": "rise", "▼": "muted", "·": "faint"}


class ListPanel(OnTitles):
    BINDINGS: ClassVar[list[BindingType]] = [FOCUS]
    FOOTER: ClassVar = {
        "up down": "title",
        "why": "why",
        "seen": "seen",
        "exclude": "not wanted",
        "focus": "back",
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
        other = state.dial != state.watched
        dial_width = width // 8 if other else 0
        heading = [
            Span(fit(state.watched, bar_width + 6), "hot"),
            Span(_right(state.dial if other else "", dial_width), "dial"),
        ]
        rows = []
        for rank, item in enumerate(scene.listing.items, 1):
            on_dial = number(reading([item], state.dial)) if other else ""
            room = width - 2 - bar_width - 6 - dial_width
            lines = self._titled(scene.listing, rank, room, depth)
            lines[0] += [*self._watched(item, bar_width), Span(_right(on_dial, dial_width), "dial")]
            chosen = scene.on_a_title and item is scene.chosen
            click = Show("why") if chosen else Select(rank)
            rows.append(
                [
                    marked(lines[0], chosen, click),
                    *(marked(more, False, click) for more in lines[1:]),
                ]
            )
        title = f"Top {TOP} for {state.query.persona.title}"
        return self._headed(rule(title, width, heading), rows, width, depth)

    def _side(self, listing: Listing, other: Listing, width: int, depth: int) -> list[Line]:
        query, bar_width = listing.query, 8 if width >= 60 else 4 if width >= 44 else 0
        title = query.persona.title if query.steering == other.query.steering else query.steering
        rows = []
        for rank, item in enumerate(listing.items, 1):
            lines = self._titled(listing, rank, width - bar_width - 6, depth, item.id in other.ids)
            rows.append([lines[0] + self._watched(item, bar_width), *lines[1:]])
        heading = rule(title, width, [Span(cut(self.scene.state.watched, 12), "hot")])
        return self._headed(heading, rows, width, depth)

    def _headed(self, heading: Line, rows: list[list[Line]], width: int, depth: int) -> list[Line]:
        empty = f"No {self.scene.model.data.noun} is left to list. Ease a dial, or reset them all."
        return spaced([[heading], *(rows or [[[], *wrap(empty, width, "muted")]])], depth // 3)

    def _titled(
        self, listing: Listing, rank: int, width: int, depth: int, shared: bool = False
    ) -> list[Line]:
        """Rank, movement and title; then author and genres, on a second line if there is one."""
        item = listing.items[rank - 1]
        moved, room, author = movement(rank, item.rank_at_rest), width - 8, item.author
        title = ("= " if shared else "") + short_title(item.title, room - 2 * shared)
        line = [
            Span(f"{rank:>2} ", "muted"),
            Span(f"{moved:^3} " if listing.query.notches else "    ", MOVEMENT_INKS[moved[0]]),
            Span(title, "cool" if shared else "strong" if moved == "new" else ""),
        ]
        if depth == 1:
            if author and cell_len(title + author) + 2 <= room:
                line.append(Span(f"  {author}", "muted"))
            return [padded(line, width)]
        details = byline(self.scene.model, item.id, 4)
        return [padded(line, width), [Span(" " * 7 + cut(details, room), "muted")]]

    def _watched(self, item: Item, bar_width: int) -> Line:
        score = reading([item], self.scene.state.watched)
        assert score is not None
        ink = "ember" if score.estimated else "hot"
        return [*bar(score.value, bar_width, ink), Span(f"{number(score):>6}")]


def _right(text: str, width: int) -> str:
    text = cut(text, width - 1)
    return " " * (width - cell_len(text)) + text
