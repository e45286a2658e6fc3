"""Under the list: how far it moved, how much of it stayed, and the plot along the chosen dial."""

from itertools import zip_longest

from rich.cells import cell_len

from steer_tui.explorer.motion import Move
from steer_tui.explorer.panels.drawing import (
    EIGHTHS_UP,
    Line,
    Span,
    bar,
    beside,
    cut,
    moved_by,
    number,
    padded,
    rule,
    spread,
    width_of,
)
from steer_tui.explorer.panels.panel import Panel
from steer_tui.explorer.panels.sweep import ALL_NOTCHES, sweep
from steer_tui.session.dial_commands import set_dial
from steer_tui.session.scene import Listing, reading
from steer_tui.wording import bare_title, change, signed

FACTS_WIDTH, MEAN_WIDTH = 34, 33
SHORTEST_TRACK, LONGEST_TRACK = 8, 24
LEFT = "Out: "
SIDE_EFFECT = 0.03  # smaller changes in a mean of ten are noise


class SummaryPanel(Panel):
    @property
    def names_leavers(self) -> bool:
        """In two rows it cannot, and the status line does."""
        return self.size.height > 2

    def on_resize(self) -> None:
        if any(move.left for move in self.host.motion.moves):
            self.host.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        scene = self.scene
        if scene.rival_listing is not None:
            return self._comparison(scene.listing, scene.rival_listing, width, height)
        facts = [self._mean(scene.listing), self._kept(scene.listing)]
        leavers = just_left(self.host.motion.moves, width)
        if height < 2:  # under a long caption or notice
            return facts
        if height < 6 or width < 64:
            rows = zip(facts, self._small_plot(), strict=True)
            return [*(spread(fact, line, width) for fact, line in rows), *leavers]
        plot_width = min(width - FACTS_WIDTH - 3, 60)
        room = width - plot_width - 3
        left = [rule("What moved", room), [], *facts, [], *self._side_effects()]
        height -= 1  # for those that left
        pairs = zip_longest(left[:height], self._plot(plot_width, height), fillvalue=list[Span]())
        return [*([*padded(fact, room + 3), *plot] for fact, plot in pairs), *leavers]

    @property
    def _measured(self) -> str:
        state = self.scene.state
        return state.dial if state.query.notch(state.dial) else self.scene.barred

    def _mean(self, listing: Listing) -> Line:
        watched = self._measured
        rest, now = (number(reading(items, watched)) for items in (listing.rest, listing.items))
        line = [
            Span(f"Mean {cut(watched, 14)} "),
            Span(f"{rest} → ", "muted"),
            Span(now, "strong hot"),
        ]
        if listing.query.notches:
            line.append(Span(f"  {change(listing.drift(watched).value)}", "hot"))
        return line

    def _kept(self, listing: Listing) -> Line:
        return [
            Span(str(listing.result.kept), "strong"),
            Span(f" of the original {len(listing.rest)} remain"),
        ]

    def _side_effects(self) -> list[Line]:
        """The dials at rest whose tags moved all the same."""
        scene, query = self.scene, self.scene.state.query
        still = [name for name in scene.dials if not query.notch(name)]
        moved = [(name, scene.listing.drift(name)) for name in still]
        largest = sorted(moved, key=lambda pair: -abs(pair[1].value))[:4]
        lines = [
            [Span(f"  {moved_by(by):>6}  {name}", "muted")]
            for name, by in largest
            if abs(by.value) >= SIDE_EFFECT
        ]
        heading = "Side effects" if lines else "No side effects to speak of."
        return [[Span(heading, "muted")], *lines] if query.notches else []

    def _small_plot(self) -> list[Line]:
        upper, lower = self._bars(2, 1)
        along = cut(self.scene.state.dial, 13)
        return [
            [*upper, Span("  ")],
            [Span(f" {along} −5 ", "muted"), *lower, Span("+5", "muted")],
        ]

    def _plot(self, width: int, height: int) -> list[Line]:
        state = self.scene.state
        step = max((width - 5) // len(ALL_NOTCHES), 2)
        rows = self._bars(height - 3, step - 1)
        scale = [f"{self._ceiling:.1f}", *[""] * (len(rows) - 2), "0"]
        now = state.query.notch(state.dial)
        ticks = [
            Span(
                f"{signed(n):^{step - 1}} " if step > 2 else f"{signed(n) if n % 5 == 0 else '':2}",
                "strong" if n == now else "muted",
            )
            for n in ALL_NOTCHES
        ]
        return [
            rule(f"Mean {state.dial} at each notch", width),
            [],
            *(
                [Span(f"{label:>3}  ", "muted"), *row]
                for label, row in zip(scale, rows, strict=True)
            ),
            [Span(" " * 5), *ticks],
        ]

    @property
    def _curve(self) -> list[float | None]:
        found = sweep(self.host)
        return found.curve if found else [None] * len(ALL_NOTCHES)

    @property
    def _ceiling(self) -> float:
        """The next tenth above the curve: bars start at zero, and still fill the plot."""
        return min(int(10 * max(mean or 0 for mean in self._curve)) + 1, 10) / 10

    def _bars(self, height: int, thickness: int) -> list[Line]:
        state, ceiling, motion = self.scene.state, self._ceiling, self.host.motion
        now = state.query.notch(state.dial)
        rows: list[Line] = [[] for _ in range(height)]
        for notch, mean in zip(ALL_NOTCHES, self._curve, strict=True):
            if notch == now and mean is not None and motion.progress < 1:
                mean = motion.moves[0].mean(state.dial, motion.progress)
            eighths = 0 if mean is None else max(round(mean / ceiling * height * 8), 1)
            ink, click = "hot" if notch == now else "ember", set_dial(state.dial, notch)
            for level, row in enumerate(reversed(rows)):
                block = EIGHTHS_UP[min(max(eighths - 8 * level, 0), 8)]
                row.append(Span(block * thickness + " ", ink, click))
        return rows

    def _comparison(self, left: Listing, right: Listing, width: int, height: int) -> list[Line]:
        shared, half = len(set(left.ids) & set(right.ids)), (width - 3) // 2
        overlap = [Span(f"{shared} in common", "strong cool"), Span(" (=)" * bool(shared), "cool")]
        moves = self.host.motion.moves
        means = beside([[self._mean_and_bar(move, half)] for move in moves], half)
        leavers = just_left(moves, width)
        if height >= 5:
            kept = beside([[self._kept(side)] for side in (left, right)], half)
            return [
                rule("Side by side", width),
                *[[]] * (height > 6),
                *means,
                *kept,
                *(leavers or [[]]),
                overlap,
            ]
        remain = [f"{side.result.kept} of {len(side.rest)} remain" for side in (left, right)]
        counts = spread([Span(remain[0].ljust(half + 3) + remain[1])], overlap, width)
        return [*means, counts, *leavers]

    def _mean_and_bar(self, move: Move, width: int) -> Line:
        line, track = self._mean(move.listing), min(width - MEAN_WIDTH, LONGEST_TRACK)
        if track < SHORTEST_TRACK or width_of(line) + track >= width:
            return line
        mean = move.mean(self._measured, self.host.motion.progress)
        return spread(line, bar(mean, track, "hot"), width)


def just_left(moves: list[Move], width: int) -> list[Line]:
    """One line that names the titles that left each list, or none if none did."""
    each = (width - 3 * (len(moves) - 1)) // len(moves)
    lines = [[_named([bare_title(item.title) for item in move.left], each)] for move in moves]
    return beside(lines, each) if any(move.left for move in moves) else []


def _named(titles: list[str], width: int) -> Line:
    """As many as fit, and a count of the rest."""
    room = width - len(LEFT)
    for count in range(len(titles), 0, -1):
        names, more = " · ".join(titles[:count]), len(titles) - count
        rest = f" and {more} more" if more else ""
        if count == 1 or cell_len(names + rest) <= room:
            return [Span(LEFT, "dial"), Span(cut(names, room - len(rest)) + rest, "muted")]
    return []
