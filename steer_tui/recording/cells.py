"""A frame as cells to paint, for the renderers that make pictures."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len
from rich.color import Color
from rich.style import Style

from steer_tui.recording.frames import Frame

CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, BASELINE, MARGIN = 9, 20, 15, 15, 12

Box = tuple[int, int, int, int]  # left, top, width and height inside a cell

_UNSEEN = re.compile(r"[\s\u200c\u200d\u2060\ufe00-\ufe0f]")  # with joiners and variation selectors
_THIN, _THICK = (0, 10, 9, 1), (0, 9, 9, 3)
_STEM = (4, 4, 1, 13)
# A font leaves seams between these, so they are drawn as rectangles that fill their cells.
SHAPES: dict[str, list[Box]] = {
    "─": [_THIN],
    "━": [_THICK],
    "╸": [(0, 9, 5, 3)],
    "│": [(4, 0, 1, CELL_HEIGHT)],
    "╭": [(5, 10, 4, 1), (4, 11, 1, 9)],
    "╮": [(0, 10, 4, 1), (4, 11, 1, 9)],
    "╰": [(5, 10, 4, 1), (4, 0, 1, 10)],
    "╯": [(0, 10, 4, 1), (4, 0, 1, 10)],
    "┝": [_STEM, (4, 9, 5, 3)],
    "┥": [_STEM, (0, 9, 5, 3)],
}
for _eighths, _block in enumerate("▁▂▃▄▅▆▇█", 1):
    _height = round(CELL_HEIGHT * _eighths / 8)
    SHAPES[_block] = [(0, CELL_HEIGHT - _height, CELL_WIDTH, _height)]


class Run(NamedTuple):
    """Text of one style, and the pixel at its top left."""

    x: int
    y: int
    text: str
    color: str
    background: str
    bold: bool

    @property
    def width(self) -> int:
        return cell_len(self.text) * CELL_WIDTH

    def characters(self) -> Iterator[tuple[int, str]]:
        """Each visible character, with its left edge. A loose accent goes on its letter."""
        x = after = self.x
        for character in self.text:
            if width := cell_len(character):
                x, after = after, after + width * CELL_WIDTH
            if not _UNSEEN.match(character):
                yield x, character


def picture_size(frame: Frame) -> tuple[int, int]:
    columns, rows = frame.size
    return columns * CELL_WIDTH + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN


def runs(frame: Frame) -> list[Run]:
    found = []
    for row, line in enumerate(frame.lines):
        x, y = MARGIN, MARGIN + row * CELL_HEIGHT
        for segment in line:
            style = segment.style or Style()
            color, background = _hex(style.color, "#ffffff"), _hex(style.bgcolor, "#000000")
            if style.reverse:
                color, background = background, color
            found.append(Run(x, y, segment.text, color, background, bool(style.bold)))
            x += found[-1].width
    return found


def _hex(color: Color | None, default: str) -> str:
    return color.get_truecolor().hex if color else default
