"""A title's card, on a page of its own."""

from typing import ClassVar

from steer_tui.explorer.panels.drawing import Line, spaced, wrap
from steer_tui.explorer.panels.title_card import buttons, card_blocks
from steer_tui.explorer.panels.view import Opener, Page, Sheet, TitleSheet
from steer_tui.session.command import Command
from steer_tui.session.scene import Scene
from steer_tui.session.state import State
from steer_tui.session.view_commands import GoToLine, Show, ShowCard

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
        return f"No. {scene.rank}", _card(scene, item.id, width)


class AboutView(Sheet):
    """The card of a starred title, which need not be in the list."""

    NAME = "about"
    OPENS_BY_NAME = False

    @classmethod
    def reopening(cls, state: State) -> list[Command]:
        return [ShowCard(f"id:{state.sought}")]

    def action_back(self) -> None:
        starred, sought = self.scene.state.query.persona.shortlist, self.scene.state.sought
        self.host.do(Show("shortlist"))
        if sought in starred[1:]:
            self.host.do(GoToLine(starred.index(sought) + 1))

    def page(self, width: int) -> Page:
        return "Card", _card(self.scene, self.scene.state.sought, min(width, WIDEST))


def _card(scene: Scene, item_id: str, width: int) -> list[Line]:
    credit = wrap(scene.model.data.credit, width, "muted")
    return spaced([*card_blocks(scene, item_id, width), [buttons(scene, item_id)], credit], 1)
