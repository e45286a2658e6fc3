"""The chosen title's card, on a page of its own."""

from typing import ClassVar

from steer_tui.explorer.panels.drawing import spaced, wrap
from steer_tui.explorer.panels.title_card import card_blocks, star_button
from steer_tui.explorer.panels.view import Opener, Page, TitleSheet

WIDEST = 90


class TitleView(TitleSheet):
    NAME = "title"
    OPENER = Opener("title", "enter", "This title's card", "Choose")
    FOOTER: ClassVar = {
        "up down": "title",
        "star": "star",
        "less-like more-like": "like this",
        "why": "why",
        "back": "back",
    }

    def page(self, width: int) -> Page:
        scene, width = self.scene, min(width, WIDEST)
        if (item := scene.chosen) is None:
            return "Card", wrap("The list is empty.", width, "muted")
        ending = [[star_button(scene, item.id)], [], *wrap(scene.model.data.credit, width, "faint")]
        return f"No. {scene.rank}", spaced([*card_blocks(scene, width), ending], 1)
