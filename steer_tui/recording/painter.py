"""A frame as pixels, in a font that comes from a package unless another is named."""

import io
from collections.abc import Sequence
from importlib.metadata import distribution

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from engine import SteerError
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
NO_CHARACTER = "\U0010ffff"  # which every font draws as its box
SHADES = 7  # of smoothing: they look the same as 255, and compress

Font = ImageFont.FreeTypeFont


class Painter:
    """A monospaced font among `fonts` replaces ours. Any other supplies what ours lacks."""

    def __init__(self, scale: int = 1, fonts: Sequence[str] = ()) -> None:
        self._scale = scale
        folder = distribution("matplotlib").locate_file(FONTS)
        plain, self._bold = (self._open(f"{folder}/DejaVuSansMono{s}.ttf") for s in ("", "-Bold"))
        named = list(map(self._open, fonts))
        first = [font for font in named if _has(font, "i") and _is_monospaced(font)]
        self._fonts = {
            False: [*first, plain, *named],
            True: [*first, self._bold, plain, *named],
        }
        self._glyphs: dict[tuple[str, bool], Image.Image] = {}
        self.missing: dict[str, None] = {}  # characters that were drawn as boxes, in order

    def picture(self, frame: Frame) -> Image.Image:
        painted, scale, (width, height) = runs(frame), self._scale, picture_size(frame)
        image = Image.new("RGB", (width * scale, height * scale), painted[0].background)
        for run in painted:
            image.paste(run.background, self._box(run.x, run.y, run.width, CELL_HEIGHT))
        for run in painted:
            for x, character in run.characters():
                if (key := (character, run.bold)) not in self._glyphs:
                    self._glyphs[key] = self._glyph(*key)
                image.paste(run.color, (x * scale, run.y * scale), self._glyphs[key])
        return image

    def png(self, frame: Frame) -> bytes:
        file = io.BytesIO()
        self.picture(frame).save(file, "PNG")
        return file.getvalue()

    def _glyph(self, character: str, bold: bool) -> Image.Image:
        """A mask two cells wide."""
        scale = self._scale
        mask = Image.new("L", (2 * CELL_WIDTH * scale, CELL_HEIGHT * scale))
        if character in SHAPES:
            for box in SHAPES[character]:
                mask.paste(255, self._box(*box))
            return mask
        font = next((font for font in self._fonts[bold] if _has(font, character)), None)
        if font is None:
            font, self.missing[character] = self._fonts[bold][0], None
        room = max(cell_len(character), 1) * CELL_WIDTH * scale
        if (width := font.getlength(character)) > room + scale:
            font = font.font_variant(size=font.size * room / width)
        left = max(room - round(font.getlength(character)), 0) // 2
        for strike in range(1 + scale * (bold and font is not self._bold)):
            at = (left + strike, BASELINE * scale)
            ImageDraw.Draw(mask).text(at, character, 255, font, anchor="ls")
        return mask.point(lambda level: round(level / 255 * SHADES) * 255 // SHADES)

    def _box(self, left: int, top: int, width: int, height: int) -> tuple[int, int, int, int]:
        scale = self._scale
        return left * scale, top * scale, (left + width) * scale, (top + height) * scale

    def _open(self, name: str) -> Font:
        try:
            size = FONT_SIZE * self._scale
            return ImageFont.truetype(name, size, layout_engine=ImageFont.Layout.BASIC)
        except (OSError, ValueError) as error:
            raise SteerError(
                f"Cannot use the font “{name}”: {error}.",
                "Give a .ttf, .otf or .ttc file: its path, or its name if it is installed.",
            ) from error


def _has(font: Font, character: str) -> bool:
    return bytes(font.getmask(character)) != bytes(font.getmask(NO_CHARACTER))


def _is_monospaced(font: Font) -> bool:
    return font.getlength("i") == font.getlength("W")
