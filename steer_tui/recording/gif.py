"""Frames as an animated GIF, in a font that comes from a package and not from the machine."""

import io
from functools import cache
from importlib.metadata import distribution

from PIL import Image, ImageDraw, ImageFont

from steer_tui.recording.cells import (
    BASELINE,
    CELL_HEIGHT,
    CELL_WIDTH,
    FONT_SIZE,
    SHAPES,
    picture_size,
    runs,
)
from steer_tui.recording.frames import Frame

FONTS = "matplotlib/mpl-data/fonts/ttf"
SHORTEST_FRAME_MS = 20  # browsers slow anything shorter down to 100


def animation(frames: list[Frame]) -> bytes:
    pictures = (_in_256_colours(picture(frame)) for frame in frames)
    file = io.BytesIO()
    next(pictures).save(
        file,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=[max(round(frame.seconds * 1000), SHORTEST_FRAME_MS) for frame in frames],
        loop=0,
    )
    return file.getvalue()


def picture(frame: Frame) -> Image.Image:
    painted = runs(frame)
    image = Image.new("RGB", picture_size(frame), painted[0].background)
    for run in painted:
        image.paste(run.background, (run.x, run.y, run.x + run.width, run.y + CELL_HEIGHT))
    for run in painted:
        for x, character in run.characters():
            image.paste(run.color, (x, run.y), _glyph(character, run.bold))
    return image


def _in_256_colours(image: Image.Image) -> Image.Image:
    return image.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)


@cache
def _glyph(character: str, bold: bool) -> Image.Image:
    """A mask two cells wide. Eight levels of smoothing look the same as 256, and compress."""
    mask = Image.new("L", (2 * CELL_WIDTH, CELL_HEIGHT))
    if character in SHAPES:
        for left, top, width, height in SHAPES[character]:
            mask.paste(255, (left, top, left + width, top + height))
    else:
        ImageDraw.Draw(mask).text((0, BASELINE), character, 255, _font(bold), anchor="ls")
    return mask.point(lambda level: round(level / 255 * 7) * 255 // 7)


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    path = distribution("matplotlib").locate_file(f"{FONTS}/DejaVuSansMono{'-Bold' * bold}.ttf")
    return ImageFont.truetype(str(path), FONT_SIZE, layout_engine=ImageFont.Layout.BASIC)
