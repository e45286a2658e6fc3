"""A built model, opened: finds personas and dials by name, and answers queries with lists."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from engine.arrays import NO_ITEM, Floats
from engine.cache.build import Built, Wishes, build
from engine.data.dataset import Histories
from engine.data.locate import locate
from engine.data.text import clean
from engine.errors import SteerError, unknown
from engine.folders import home_folder
from engine.model.directions import Dial
from engine.personas.builtin import USER_PREFIX, user_persona
from engine.personas.library import saved_personas
from engine.personas.persona import NOBODY, Entry, Persona
from engine.progress import Progress, silent
from engine.steering.audience import Audience
from engine.steering.controller import Controller, Notches
from engine.steering.controllers import CONTROLLERS
from engine.steering.shape import retrieve
from engine.workbench.query import Query

if TYPE_CHECKING:
    from engine.personas.search import TitleSearch

CONTROLLERS_KEPT = 6


@dataclass(frozen=True, eq=False)
class Listing:
    query: Query
    rows: list[int]
    rest: list[int]  # the same list with every dial at zero
    all_scores: Floats

    @property
    def kept(self) -> int:
        return len(set(self.rows) & set(self.rest))


@dataclass(frozen=True)
class _Open:
    """A controller that has done its work for one persona, and its lists at rest by length."""

    query: Query
    controller: Controller
    rest: dict[int, list[int]] = field(default_factory=dict)


class Workbench:
    def __init__(self, built: Built, home: Path) -> None:
        self.built = built
        self.home = home
        self.model = built.model
        self.recipe = built.model.recipe
        self.dataset = built.model.dataset
        self.catalogue = built.model.dataset.catalogue
        self._open: deque[_Open] = deque(maxlen=CONTROLLERS_KEPT)

    @classmethod
    def load(
        cls,
        data: str | Path,
        home: str | Path | None = None,
        progress: Progress = silent,
        wishes: Wishes | None = None,
    ) -> Self:
        folder = home_folder(home)
        return cls(build(locate(data, folder, progress), folder, progress, wishes), folder)

    @cached_property
    def search(self) -> "TitleSearch":
        from engine.personas.search import TitleSearch

        return TitleSearch(self.catalogue, self.model.space.counts)

    @cached_property
    def has_authors(self) -> bool:
        return any(self.catalogue.authors)

    def persona(self, name: str) -> Persona:
        """A saved persona, a built-in one, `nobody`, or `user:ID`."""
        if name.startswith(USER_PREFIX):
            return self.user(name.removeprefix(USER_PREFIX))
        wanted, saved = clean(name).lower(), saved_personas(self.recipe)
        if wanted in saved.names():
            return saved.load(wanted)
        for persona in [*self.built.personas, NOBODY]:
            if persona.name.lower() == wanted:
                return persona
        raise unknown("persona", clean(name), [p.name for p in self.built.personas] + saved.names())

    def user(self, user_id: str) -> Persona:
        if user_id not in self._user_rows:
            sampled = "the sample of users kept from " if self.dataset.census else ""
            raise SteerError(
                f"There is no user “{clean(user_id)}” in {sampled}{self.recipe.name}.",
                f"Its ids look like {', '.join(self.dataset.user_ids[:3])}.",
            )
        return user_persona(self.dataset, self._user_rows[user_id])

    def id_of(self, title: str) -> str:
        """A loosely typed title, or `id:ID`, as an id."""
        if title.startswith("id:") and title[3:] in self.catalogue.row_of:
            return title[3:]  # with no search index to build
        return self.catalogue.ids[self.search.resolve(title)]

    def title_of(self, item_id: str) -> str:
        row = self.catalogue.row_of.get(item_id)
        return (
            f"(id {clean(item_id)}, not in this catalogue)"
            if row is None
            else self.catalogue.titles[row]
        )

    def dial(self, query: Query, name: str) -> Dial:
        """One of the person's own dials, or a tag's."""
        return self.model.dial(next((own for own in query.own_dials if own.name == name), name))

    def usable_dial(self, query: Query, name: str) -> Dial:
        """As `dial`, but refuses a tag that taste predicts no better than chance."""
        dial = self.dial(query, name)
        if not (dial.from_examples or name in (self.model.watched, *self.model.encoded_tags)):
            raise SteerError(
                f"“{name}” is not encoded (AUC {dial.auc:.2f} ± {dial.se:.2f}).",
                "`steer-tui dials --all` lists the tags that can steer.",
            )
        return dial

    def notches(self, query: Query) -> Notches:
        return {self.dial(query, name): notch for name, notch in query.notches}

    def controller(self, query: Query) -> Controller:
        return self._opened(query).controller

    def listing(self, query: Query) -> Listing:
        opened = self._opened(query)
        if query.top not in opened.rest:
            opened.rest[query.top] = self._rows(query, opened.controller.scores({}))
        scores = opened.controller.scores(self.notches(query))
        return Listing(query, self._rows(query, scores), opened.rest[query.top], scores[0])

    def _rows(self, query: Query, scores: Floats) -> list[int]:
        listed = retrieve(self.model, scores, query.top, query.shape)[0].tolist()
        return [row for row in listed if row != NO_ITEM]

    def _opened(self, query: Query) -> _Open:
        same_person = [opened for opened in self._open if opened.query.persona == query.persona]
        for opened in same_person:
            if (opened.query.steering, opened.query.shape) == (query.steering, query.shape):
                return opened
        audience = (
            same_person[0].controller.audience if same_person else self._audience(query.persona)
        )
        self._open.appendleft(_Open(query, CONTROLLERS[query.steering](audience, query.shape)))
        return self._open[0]

    def _audience(self, persona: Persona) -> Audience:
        given = None
        if self.model.factors.users is not None and persona.name.startswith(USER_PREFIX):
            user = self._user_rows.get(persona.name.removeprefix(USER_PREFIX))
            # An outside model's factor stands for the history that it was trained on, not an edit.
            if user is not None and persona.history == user_persona(self.dataset, user).history:
                given = self.model.factors.users[[user]]
        history, unwanted = self._histories(persona.history), self._histories(persona.unwanted)
        return Audience(self.model, history, unwanted, given)

    def _histories(self, entries: Iterable[Entry]) -> Histories:
        rated = {
            row: np.nan if entry.stars is None else entry.stars
            for entry in entries
            if (row := self.dataset.modelled_row(entry.id)) is not None
        }
        return Histories.of([rated], self.dataset.n_items)

    @cached_property
    def _user_rows(self) -> dict[str, int]:
        return {user_id: row for row, user_id in enumerate(self.dataset.user_ids)}
