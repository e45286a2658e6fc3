"""The titles that were starred."""

from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType

from engine import SteerError
from steer_tui.explorer.flows.questions import confirm_overwrite, prompt_path
from steer_tui.explorer.keys import FOCUS, key
from steer_tui.explorer.panels.drawing import (
    Line,
    Span,
    cut,
    marked,
    padded,
    rule,
    short_title,
    wrap,
)
from steer_tui.explorer.panels.view import PAGE_LINES, Controls, Opener
from steer_tui.session.persona_commands import Unstar
from steer_tui.session.view_commands import GoToLine, ListSaved, ShowCard
from steer_tui.wording import title_of


class ShortlistView(Controls):
    NAME = "shortlist"
    OPENER = Opener("shortlist", "T", "Your shortlist", "Choose")
    BINDINGS: ClassVar[list[BindingType]] = [
        FOCUS,
        key("starred-card", "enter", "card", "The starred title's card", "Choose"),
        key("unstar", "x", "unstar", "Take it off the shortlist", "Choose"),
        key("export-shortlist", "E", "export", "Export the shortlist", "Choose"),
    ]
    ANYWHERE = ("export-shortlist",)
    FOOTER: ClassVar = {
        "starred-card": "card",
        "unstar": "remove",
        "export-shortlist": "export",
        "save-persona": "save",
        "back": "back",
        "focus": "titles",
    }

    def action_move(self, by: int) -> None:
        self.step(GoToLine, self.scene.state.line, by, len(self._ids))

    def action_page(self, by: int) -> None:
        self.action_move(by * PAGE_LINES)

    def action_turn(self, by: int) -> None:
        """No dial is on show."""

    def action_unstar(self) -> None:
        if self._ids:
            self.host.do(Unstar(f"id:{self._chosen}"))

    def action_card(self) -> None:
        if self._ids:
            self.host.do(ShowCard(f"id:{self._chosen}"))

    def action_export(self) -> None:
        self.host.act(self._export())

    def hint(self) -> str:
        known = self._ids and self.scene.model.title(self._chosen)
        about = self.scene.model.facts(self._chosen)["about"] if known else None
        return cut(about or "", self.app.size.width - 4)

    def draw(self, width: int, height: int) -> list[Line]:
        title = f"Shortlist of {self.scene.state.query.persona.title}"
        if not self._ids:
            empty = f"Empty. {self.host.keymap.label('star')} stars a title in the list."
            return [rule(title, width), [], *wrap(empty, width, "muted")]
        return self.grid(title, "", len(self._ids), self.scene.state.line, self._row)

    @property
    def _ids(self) -> tuple[str, ...]:
        return self.scene.state.query.persona.shortlist

    @property
    def _chosen(self) -> str:
        return self._ids[min(self.scene.state.line, len(self._ids) - 1)]

    async def _export(self) -> None:
        def accept(path: Path) -> Path:
            if path.suffix.lower() != ".csv":
                raise SteerError("The name must end in .csv.")
            return path

        if not self._ids:
            raise SteerError("The shortlist is empty.")
        host = self.host
        service = "Goodreads" if host.model.data.noun == "book" else "Letterboxd"
        note = f"A CSV that {service} imports."
        path = await prompt_path(host, "Export the shortlist", note, accept, "shortlist.csv")
        if path.exists():
            await confirm_overwrite(host, f"a file {path}")
        host.model.library.export_shortlist(host.state.query.persona, path)
        host.do(ListSaved(str(path)))

    def _row(self, n: int, width: int, chosen: bool) -> Line:
        title = short_title(title_of(self.scene.model, self._ids[n]), width - 4)
        line = padded([Span("★ ", "dial"), Span(title)], width - 2)
        return marked(line, chosen, ShowCard(f"id:{self._ids[n]}") if chosen else GoToLine(n + 1))
