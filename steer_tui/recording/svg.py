"""A frame as a still SVG that needs nothing from the network."""

import re
from collections.abc import Iterator
from html import escape

from rich.cells import cell_len

from steer_tui.recording.cells import (
    BASELINE,
    CELL_HEIGHT,
    CELL_WIDTH,
    FONT_SIZE,
    SHAPES,
    Run,
    picture_size,
    runs,
)
from steer_tui.recording.frames import Frame

FONTS = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
_SHAPED = "".join(SHAPES)
_NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_PIECE = re.compile(f"([{_SHAPED}])\\1*|[^ {_SHAPED}]+(?: [^ {_SHAPED}]+)*")


def still(frame: Frame, scale: int = 1) -> bytes:
    (width, height), painted = picture_size(frame), runs(frame)
    paper = painted[0].background
    backgrounds = (
        _rectangle(run.x, run.y, run.width, CELL_HEIGHT, run.background)
        for run in painted
        if run.background != paper
    )
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" '
        f'width="{width * scale}" height="{height * scale}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="{FONT_SIZE}" '
        'shape-rendering="crispEdges">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{paper}" shape-rendering="auto"/>',
        *backgrounds,
        *(element for run in painted for element in _marks(run)),
        "</svg>\n",
    ]
    return "\n".join(parts).encode()


def _marks(run: Run) -> Iterator[str]:
    for piece in _PIECE.finditer(run.text):
        x = run.x + cell_len(run.text[: piece.start()]) * CELL_WIDTH
        width = cell_len(piece[0]) * CELL_WIDTH
        if piece[1]:
            for left, top, box_width, box_height in SHAPES[piece[1]]:
                repeats = width - CELL_WIDTH
                yield _rectangle(x + left, run.y + top, box_width + repeats, box_height, run.color)
        else:
            text = escape(_NOT_XML.sub("\ufffd", piece[0]), quote=False)
            weight = ' font-weight="bold"' * run.bold
            yield (
                f'<text x="{x}" y="{run.y + BASELINE}" textLength="{width}" '
                f'fill="{run.color}"{weight}>{text}</text>'
            )


def _rectangle(x: int, y: int, width: int, height: int, color: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{color}"/>'
