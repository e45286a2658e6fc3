"""The top-10, or two of them side by side."""

from rich.cells import cell_len

from engine.workbench.bench import Listing
from engine.workbench.readings import reading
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
from steer_tui.explorer.panels.panel import Panel
from steer_tui.explorer.session.command import Command
from steer_tui.wording import movement

GAP = 3
MOVEMENT_INKS = {"n": "rise strong", "▲": "rise", "▼": "muted", "·": "faint"}


class ListPanel(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        scene, top = self.scene, self.scene.state.query.top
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
        for rank, row in enumerate(scene.listing.rows, 1):
            on_dial = number(reading(scene.dial(state.dial), [row])) if other else ""
            room = width - 2 - bar_width - 6 - dial_width
            lines = self._titled(scene.listing, rank, room, depth)
            lines[0] += [*self._watched(row, bar_width), Span(_right(on_dial, dial_width), "dial")]
            chosen = state.on_a_title and row == scene.chosen_row
            click = Command("show", "why") if chosen else Command("select", rank)
            rows.append(
                [
                    marked(lines[0], chosen, click),
                    *(marked(more, False, click) for more in lines[1:]),
                ]
            )
        title = f"Top {state.query.top} for {state.query.persona.title}"
        return self._headed(rule(title, width, heading), rows, width, depth)

    def _side(self, listing: Listing, other: Listing, width: int, depth: int) -> list[Line]:
        query, bar_width = listing.query, 8 if width >= 60 else 4 if width >= 44 else 0
        title = query.persona.title if query.steering == other.query.steering else query.steering
        rows = []
        for rank, row in enumerate(listing.rows, 1):
            lines = self._titled(listing, rank, width - bar_width - 6, depth, row in other.rows)
            rows.append([lines[0] + self._watched(row, bar_width), *lines[1:]])
        heading = rule(title, width, [Span(cut(self.scene.state.watched, 12), "hot")])
        return self._headed(heading, rows, width, depth)

    def _headed(self, heading: Line, rows: list[list[Line]], width: int, depth: int) -> list[Line]:
        empty = (
            f"No {self.scene.bench.recipe.noun} is left to list. Ease a dial, or reset them all."
        )
        return spaced([[heading], *(rows or [[[], *wrap(empty, width, "muted")]])], depth // 3)

    def _titled(
        self, listing: Listing, rank: int, width: int, depth: int, shared: bool = False
    ) -> list[Line]:
        """Rank, movement and title; then author and genres, on a second line if there is one."""
        catalogue, row = self.scene.bench.catalogue, listing.rows[rank - 1]
        moved = movement(rank, listing.rest.index(row) + 1 if row in listing.rest else None)
        room, author = width - 8, catalogue.author(row)
        title = ("= " if shared else "") + short_title(catalogue.titles[row], room - 2 * shared)
        line = [
            Span(f"{rank:>2} ", "muted"),
            Span(f"{moved:^3} " if listing.query.notches else "    ", MOVEMENT_INKS[moved[0]]),
            Span(title, "cool" if shared else "strong" if moved == "new" else ""),
        ]
        if depth == 1:
            if author and cell_len(title + author) + 2 <= room:
                line.append(Span(f"  {author}", "muted"))
            return [padded(line, width)]
        details = " · ".join(filter(None, [author, ", ".join(catalogue.genres[row][:4])]))
        return [padded(line, width), [Span(" " * 7 + cut(details, room), "muted")]]

    def _watched(self, row: int, bar_width: int) -> Line:
        score = reading(self.scene.dial(self.scene.state.watched), [row])
        assert score is not None
        ink = "ember" if score.estimated else "hot"
        return [*bar(score.value, bar_width, ink), Span(f"{number(score):>6}")]


def _right(text: str, width: int) -> str:
    text = cut(text, width - 1)
    return " " * (width - cell_len(text)) + text
