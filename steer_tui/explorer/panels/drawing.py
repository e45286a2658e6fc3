"""Lines of spans, and the few shapes that panels make of them. Widths are in cells."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.style import Style

from steer_tui.session.command import Command
from steer_tui.session.scene import Reading
from steer_tui.wording import bare_title, change

EIGHTHS_UP = " ▁▂▃▄▅▆▇█"
FILLERS = ("the", "a", "an", "of", "and", "in", "to", "-")


class Span(NamedTuple):
    text: str  # always plain text, never markup
    ink: str | Style = ""  # names from explorer.tcss, apart by spaces
    click: Command | str | None = None  # a command, or the name of an action


Line = list[Span]


def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def cut(text: str, width: int) -> str:
    """At most `width` cells, ending in … where something is missing."""
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip(" ,:;·") + "…" if width > 0 else ""


def fit(text: str, width: int) -> str:
    """Exactly `width` cells."""
    return set_cell_size(cut(text, width), max(width, 0))


def short_title(title: str, width: int) -> str:
    """A title that fits. The year or series goes first; a subtitle stays, to tell sequels apart."""
    if cell_len(title) <= width:
        return title
    title = bare_title(title)
    head, _, subtitle = title.rpartition(": ")
    words = head.split()
    while cell_len(title) > width and len(words) > 1:
        words.pop()
        shorter = f"{' '.join(words).rstrip(':,')}… {subtitle}"
        if cell_len(shorter) <= width and words[-1].lower() not in FILLERS:
            return shorter
    return cut(title, width)


def padded(line: Line, width: int) -> Line:
    """The line, cut or filled to exactly `width` cells."""
    spans, room = [], max(width, 0)
    for span in line:
        text = cut(span.text, room)
        spans.append(span if text is span.text else span._replace(text=text))
        room -= cell_len(text)
    return [*spans, Span(" " * room)]


def spread(left: Line, right: Line, width: int) -> Line:
    """`left` and `right` at the two ends; `left` gives way."""
    return [*padded(left, width - width_of(right)), *right]


def rule(title: str, width: int, right: Line | None = None) -> Line:
    """A heading, with a thin line out to whatever stands on its right."""
    right = [Span(" "), *right] if right else []
    title = cut(title, width - width_of(right) - 2)
    dashes = "─" * (width - cell_len(title) - 1 - width_of(right))
    return [Span(title, "heading"), Span(f" {dashes}", "faint"), *right]


def marked(line: Line, chosen: bool, click: Command | None = None) -> Line:
    """A row that can be chosen. The arrow shows the cursor where there is no colour."""
    line = [Span("▸ " if chosen else "  ", "dial"), *line]
    return [
        Span(span.text, f"{span.ink} cursor" if chosen else span.ink, span.click or click)
        for span in line
    ]


def bar(share: float, width: int, ink: str) -> Line:
    halves = round(min(max(share, 0), 1) * width * 2)
    filled = "━" * (halves // 2) + "╸" * (halves % 2)
    return [Span(filled, ink), Span("·" * (width - len(filled)), "faint")]


def number(score: Reading | None) -> str:
    """A score, marked with ~ where it is an estimate."""
    return "–" if score is None else f"{'~' if score.estimated else ''}{score.value:.2f}"


def moved_by(drift: Reading) -> str:
    return "~" * drift.estimated + change(drift.value)


def wrap(text: str, width: int, ink: str = "") -> list[Line]:
    width = max(width, 2)
    lines = [""]
    for word in (piece for whole in text.split() for piece in chop_cells(whole, width)):
        if lines[-1] and cell_len(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return [[Span(line, ink)] for line in lines]


def beside(columns: Sequence[Sequence[Line]], width: int, gap: int = 3) -> list[Line]:
    """Columns of `width` cells each, side by side."""
    return [
        [span for line in row for span in (*padded(line or [], width), Span(" " * gap))][:-1]
        for row in zip_longest(*columns)
    ]


def spaced(blocks: Iterable[list[Line]], gap: int) -> list[Line]:
    blank: list[Line] = [[]] * gap
    lines = [line for block in blocks for line in (*block, *blank)]
    return lines[: len(lines) - gap]


def window(count: int, chosen: int, size: int) -> range:
    """The page of `size` positions that holds `chosen`; the last page is a full one."""
    size = max(size, 1)
    start = max(min(chosen // size * size, count - size), 0)
    return range(start, min(start + size, count))
