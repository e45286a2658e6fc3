"""What the screen shows, and every key."""

from typing import ClassVar

from steer_tui.explorer.keys import GROUPS
from steer_tui.explorer.panels.drawing import Line, Span, beside, fit, rule, spaced, wrap
from steer_tui.explorer.panels.view import READING, Opener, Page, Sheet
from steer_tui.wording import PLACED

COLUMN = 37
GAP = 3


class HelpView(Sheet):
    NAME = "help"
    LAYOUT = READING
    OPENER = Opener("help", "?", "Help", "App")
    FOOTER: ClassVar = {"up down": "scroll", "back": "back"}

    def page(self, width: int) -> Page:
        data, keymap = self.scene.model.data, self.host.keymap
        about = (
            "Turn a dial, and the list leans that way while it stays this person's. Several dials "
            f"mean “and”, and a held one stays put. Bars show each {data.noun}'s "
            f"{self.scene.barred} score; ▲ ▼ and new compare with the list at rest; "
            f"{PLACED} has too few ratings here, and is placed by its tags."
        )
        count = min(max((width + GAP) // (COLUMN + GAP), 1), 3)
        column = min((width - GAP * (count - 1)) // count, 46)
        columns: list[list[list[Line]]] = [[] for _ in range(count)]
        for group in GROUPS:
            keys = [
                [Span(fit(keymap.labels(name), 8), "dial strong"), Span(binding.description)]
                for name, binding in keymap.bindings.items()
                if binding.group and binding.group.description == group
            ]
            shortest = min(columns, key=lambda blocks: sum(map(len, blocks)))
            shortest.append([rule(group, column), *keys])
        blocks = [
            wrap(about, min(width, 110)),
            beside([spaced(blocks, 1) for blocks in columns], column, GAP),
            wrap(f"Tag scores: {data.scores_from}. {data.credit}", width, "muted"),
        ]
        return "Help", spaced(blocks, 1)
