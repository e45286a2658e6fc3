"""The parts that sheets are laid out with: a title's heading, and sections of labelled bars."""

from collections.abc import Iterable, Sequence

from engine import Recommender
from steer_tui.explorer.panels.drawing import (
    Line,
    Span,
    bar,
    beside,
    fit,
    rule,
    short_title,
    spaced,
    wrap,
)
from steer_tui.wording import byline, title_of

TWO_IN_A_ROW = 70
WIDEST = 132  # past this, a bar is too far from its label to read
WORKING: list[Line] = [[Span("Working it out…", "muted")]]


def section_width(width: int) -> int:
    """Two stand in a row where they fit."""
    return width if width < TWO_IN_A_ROW else (min(width, WIDEST) - 4) // 2


def named(model: Recommender, item_id: str, width: int, prefix: str = "") -> list[Line]:
    title = wrap(prefix + title_of(model, item_id), width, "strong")
    return title + wrap(byline(model, item_id), width, "muted")[:1]


def sections(bodies: dict[str, list[Line]], width: int) -> list[Line]:
    half, across = section_width(width), 1 if width < TWO_IN_A_ROW else 2
    nothing = [[Span("None.", "muted")]]
    blocks = [
        [rule(title, half) if title else [], *(body or nothing)] for title, body in bodies.items()
    ]
    return spaced(
        (beside(blocks[n : n + across], half, 4) for n in range(0, len(blocks), across)), 1
    )


def bars(
    values: Sequence[tuple[str, float]],
    width: int,
    ink: str,
    numbers: Iterable[str] | None = None,
    full: float | None = None,
) -> list[Line]:
    """Labelled bars. The largest fills its track, unless `full` says what does."""
    full = full or max((abs(value) for _, value in values), default=0) or 1
    numbers = list(numbers or (f"{value:.2f}" for _, value in values))
    digits, track = max(map(len, numbers), default=0) + 1, width // 5
    room = width - track - digits - 1
    return [
        [
            Span(fit(short_title(label, room), room) + " "),
            *bar(abs(value) / full, track, ink if value > 0 else "muted"),
            Span(f"{text:>{digits}}"),
        ]
        for (label, value), text in zip(values, numbers, strict=True)
    ]
