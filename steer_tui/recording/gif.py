"""Pictures as an animated GIF. They are encoded one by one, so that a long one fits in memory."""

from collections.abc import Iterable, Iterator
from functools import reduce

from PIL import GifImagePlugin, Image, ImageChops

SHORTEST, LONGEST = 2, 65_535  # hundredths of a second: browsers slow down 1, and 16 bits hold it
CLEAR = 255  # the colour that lets the frame before show through
KEEP = 1  # the disposal method that leaves a frame in place
TRAILER = b";"


def animation(pictures: Iterable[tuple[Image.Image, float]]) -> bytes:
    """Each picture comes with its seconds."""
    parts: list[bytes] = []
    for patch, corner, hundredths in _patches(pictures):
        if not parts:
            parts += GifImagePlugin.getheader(patch.copy(), info={"loop": 0})[0]
        pieces = -(-hundredths // LONGEST)
        for piece in range(pieces):  # drawing a patch again changes nothing
            parts += GifImagePlugin.getdata(
                patch,
                corner,
                duration=10 * ((hundredths + piece) // pieces),
                transparency=CLEAR,
                disposal=KEEP,
                include_color_table=True,
            )
    return b"".join([*parts, TRAILER])


def _patches(
    pictures: Iterable[tuple[Image.Image, float]],
) -> Iterator[tuple[Image.Image, tuple[int, int], int]]:
    """What changes from one picture to the next, its top left, and how long it then stays."""
    shown, waiting, hundredths = None, None, 0
    for picture, seconds in pictures:
        changed = _changed(shown, picture)
        if box := changed.getbbox():
            if waiting:
                yield *waiting, max(hundredths, SHORTEST)
            waiting, hundredths = (_patch(picture.crop(box), changed.crop(box)), box[:2]), 0
        shown, hundredths = picture, hundredths + round(seconds * 100)
    if waiting:
        yield *waiting, max(hundredths, SHORTEST)


def _changed(before: Image.Image | None, after: Image.Image) -> Image.Image:
    if before is None:
        return Image.new("L", after.size, 255)
    difference = reduce(ImageChops.lighter, ImageChops.difference(before, after).split())
    return difference.point(lambda level: 255 * bool(level))


def _patch(picture: Image.Image, changed: Image.Image) -> Image.Image:
    patch = picture.quantize(CLEAR, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    patch.putpalette(bytes(patch.getpalette() or ()).ljust(3 * (CLEAR + 1), b"\0"))
    patch.paste(CLEAR, mask=ImageChops.invert(changed))
    return patch
