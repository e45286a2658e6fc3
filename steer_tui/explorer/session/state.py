"""All that the explorer shows, as one value."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from engine.personas.persona import Persona
from engine.workbench.query import Query

View = Literal["main", "shape", "history", "compare", "why", "why-not", "card", "help", "report"]
DEFAULT_THEME = "dark"


@dataclass(frozen=True)
class State:
    # What undo brings back.
    query: Query
    dials: tuple[str, ...]  # on the panel, top to bottom
    watched: str
    saved: tuple[Persona, ...] = ()
    rival: Persona | str | None = None  # the other side of a comparison: a persona or a steering

    # Where the person is looking.
    view: View = "main"
    dial: str = ""  # the chosen one
    rank: int = 1  # of the chosen title
    in_list: bool = False  # up and down choose a title, not a dial
    line: int = 0  # the cursor of a side panel, or how far a sheet is scrolled
    page: int = 0  # of the report
    sought: int = 0  # the row that "why not" asks about
    notice: str = ""

    # What undo leaves alone.
    theme: str = DEFAULT_THEME
    caption: str = ""

    @property
    def substance(self) -> tuple[Any, ...]:
        return (self.query, self.dials, self.watched, self.saved, self.rival)

    @property
    def on_a_title(self) -> bool:
        return self.in_list or self.view == "why"

    @property
    def rival_query(self) -> Query | None:
        if isinstance(self.rival, str):
            return replace(self.query, steering=self.rival)
        return None if self.rival is None else replace(self.query, persona=self.rival)

    def asking(self, **changes: Any) -> Self:
        return replace(self, query=replace(self.query, **changes))

    def showing(self, view: View) -> Self:
        in_list = self.in_list and view in ("main", "why")
        rival = self.rival if view == "compare" else None
        return replace(self, view=view, line=0, in_list=in_list, rival=rival)
