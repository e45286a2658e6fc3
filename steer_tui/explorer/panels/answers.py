"""The sheets that answer a question: why this, why not that, and what is this dial."""

from collections.abc import Iterable, Sequence

from engine.workbench.card import grade
from engine.workbench.why import why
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
from steer_tui.explorer.session.scene import Scene
from steer_tui.wording import change, score_parts, signed

Page = tuple[str, list[Line]]
TWO_IN_A_ROW = 70
WIDEST = 132  # past this, a bar is too far from its label to read


def why_this(scene: Scene, width: int) -> Page:
    row, query, titles = scene.chosen_row, scene.state.query, scene.bench.catalogue.titles
    if row is None:
        return "Why this?", wrap("The list is empty.", width, "muted")
    found, half = why(scene.bench, scene.listing, row), _half(width)
    parts = [
        (f"{name} {signed(query.notch(name))}" if n and query.notch(name) else name, value)
        for n, (name, value) in enumerate(
            score_parts(found.score, found.parts.popularity, found.parts.dials)
        )
    ]
    score = [
        *_bars(parts, half, "dial", [change(value, 3) for _, value in parts]),
        [Span(fit("score", half - 6), "strong"), Span(f"{found.score:6.3f}", "strong")],
    ]
    history = [(titles[other], share) for other, share in found.history]
    near = [(titles[other], cosine) for other, cosine in found.neighbours]
    sections = {
        "Its score": score,
        "From the history": _bars(history, half, "cool", [f"{share:.0%}" for _, share in history]),
        "Its tags": _bars(found.tags, half, "hot", full=1),
        "Its neighbours": _bars(near, half, "cool", full=1),
    }
    rank = scene.listing.rows.index(row) + 1
    return "Why this?", [*_named(scene, row, width, f"No. {rank}  "), [], *_grid(sections, width)]


def why_not(scene: Scene, width: int, apply_key: str) -> Page:
    state, found = scene.state, scene.why_not
    top, who = state.query.top, state.query.persona.title
    lines = [*_named(scene, state.sought, width), []]
    lines += wrap(f"It ranks {found.rank:,} for {who}." if found.rank else found.obstacle, width)
    if found.rank and found.rank <= top:
        lines += wrap(f"So it is in the top {top} already.", width, "rise")
    elif found.change:
        lines += [[], [Span(f"This brings it to No. {found.rank_after}:")], []]
        lines += [
            [
                Span(f"    {fit(name, 16)}", "strong"),
                Span(f"{signed(state.query.notch(name)):>2} → ", "muted"),
                Span(signed(notch), "dial strong"),
            ]
            for name, notch in found.change
        ]
        lines += [[], [Span(f" {apply_key} ", "chip", "apply"), Span(" applies it.", "", "apply")]]
    elif found.searched:
        nothing = f"No change of up to three dials was found that brings it into the top {top}."
        lines += [[], *wrap(nothing, width, "muted")]
    return "Why not…?", lines


def dial_card(scene: Scene, width: int) -> Page:
    card, state, half = scene.card, scene.state, _half(width)
    dial, titles = card.dial, scene.bench.catalogue.titles
    source = "your examples" if dial.from_examples else f"scores: {scene.bench.recipe.scores_from}"
    slopes = ([] if card.own_slope is None else [(dial.name, card.own_slope)]) + card.drags
    method = (
        f"The change in a top-20's mean score for one notch of {state.query.steering} steering, "
        f"measured on {card.users} users. The first is the dial's own; the rest is what it drags."
    )
    sections = {
        "Most": [[Span(short_title(titles[row], half))] for row in card.most],
        "Least": [[Span(short_title(titles[row], half))] for row in card.least],
        "What a notch moves": _bars(slopes, half, "dial", [change(by, 3) for _, by in slopes]),
        "": wrap(method, half, "muted"),
    }
    named = [[Span(dial.name, "strong")], *wrap(f"{grade(dial)} · {source}", width, "muted")]
    return "Dial card", [*named, [], *_grid(sections, width)]


def _half(width: int) -> int:
    """The width of a section: two stand in a row where they fit."""
    return width if width < TWO_IN_A_ROW else (min(width, WIDEST) - 4) // 2


def _named(scene: Scene, row: int, width: int, prefix: str = "") -> list[Line]:
    catalogue = scene.bench.catalogue
    details = " · ".join(filter(None, [catalogue.author(row), ", ".join(catalogue.genres[row])]))
    return wrap(prefix + catalogue.titles[row], width, "strong") + wrap(details, width, "muted")[:1]


def _grid(sections: dict[str, list[Line]], width: int) -> list[Line]:
    half, across = _half(width), 1 if width < TWO_IN_A_ROW else 2
    nothing = [[Span("None.", "muted")]]
    blocks = [
        [rule(title, half) if title else [], *(body or nothing)] for title, body in sections.items()
    ]
    return spaced(
        (beside(blocks[n : n + across], half, 4) for n in range(0, len(blocks), across)), 1
    )


def _bars(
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
