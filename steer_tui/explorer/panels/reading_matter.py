"""The sheets that are read and scrolled: the help and the report."""

from functools import lru_cache
from pathlib import Path

from rich.console import Console

from engine.errors import SteerError
from steer_tui.explorer.actions import GROUPS
from steer_tui.explorer.keymap import Keymap
from steer_tui.explorer.panels.answers import Page
from steer_tui.explorer.panels.drawing import Line, Span, beside, fit, rule, spaced, wrap
from steer_tui.explorer.session.scene import Scene

COLUMN = 37
GAP = 3


def help_page(scene: Scene, width: int, keymap: Keymap) -> Page:
    recipe = scene.bench.recipe
    about = (
        f"Each dial is a direction in the taste that the model learned from ratings. Turn one, and "
        f"the list leans that way while it stays this person's. Bars show each {recipe.noun}'s "
        f"{scene.state.watched} score; ▲ ▼ and new compare with the unsteered list."
    )
    count = min(max((width + GAP) // (COLUMN + GAP), 1), 3)
    column = min((width - GAP * (count - 1)) // count, 46)
    columns: list[list[list[Line]]] = [[] for _ in range(count)]
    for group, actions in GROUPS.items():
        keys = [
            [Span(fit(keymap.labels(a.name), 8), "dial strong"), Span(a.title)] for a in actions
        ]
        min(columns, key=lambda blocks: sum(map(len, blocks))).append([rule(group, column), *keys])
    return "Help", spaced(
        [
            wrap(about, min(width, 110)),
            beside([spaced(blocks, 1) for blocks in columns], column, GAP),
            wrap(f"Tag scores: {recipe.scores_from}. {recipe.credit}", width, "muted"),
        ],
        1,
    )


def report(scene: Scene, width: int) -> Page:
    try:
        pages = report_pages(scene, width)
    except SteerError as error:
        return "Report", wrap(error.problem, width) + wrap(error.remedy, width, "muted")
    at = min(scene.state.page, len(pages) - 1)
    title, lines = pages[at]
    return f"{title}  ({at + 1} of {len(pages)})", lines


def report_pages(scene: Scene, width: int) -> list[Page]:
    recipe, path = scene.bench.recipe, scene.bench.home / "report" / "report.json"
    if not path.is_file():
        raise SteerError(
            "No report has been made yet.", f"Make one with: steer-tui report --data {recipe.spec}"
        )
    return _rendered(path, path.stat().st_mtime_ns, width)


@lru_cache(maxsize=2)
def _rendered(path: Path, modified: int, width: int) -> list[Page]:
    from steer_tui.report.terminal import load_report, pages

    loaded = load_report(path)
    console = Console(width=min(max(width, 20), 132), markup=False, emoji=False, highlight=False)
    return [
        (
            f"Report on {loaded.data}: {title}",
            [
                [Span(segment.text, segment.style or "") for segment in line]
                for line in console.render_lines(page, pad=False)
            ],
        )
        for title, page in pages(loaded)
    ]
