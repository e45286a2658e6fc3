"""The one door to a built model. It never changes, so any number of threads may share it."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from math import floor, inf
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from engine.cache.build import Built
from engine.checks import check_type, plain, several, texts, wrong_type
from engine.data.text import clean
from engine.errors import SteerError, unknown
from engine.model.directions import Dial
from engine.model.examples import ExampleDial
from engine.model.panel import adult_dials, has_tag, panel_dials
from engine.personas.builtin import USER_PREFIX, user_persona
from engine.personas.library import Library
from engine.personas.persona import NOBODY, Entry, Persona
from engine.personas.store import checked_dial
from engine.ranking.dials import DialFinder, Dials, dial_name, dial_names
from engine.ranking.export import export_model
from engine.ranking.ranker import Ranker
from engine.ranking.slopes import ends
from engine.results import DialInfo, Recommendation, Title
from engine.scoring.scorers import DEFAULT_TASTE
from engine.steering.controllers import DEFAULT_STEERING
from engine.steering.options import RerankOptions

Texts = str | Iterable[str]


class Recommender:
    """A built model. Get one from `load`."""

    def __init__(self, built: Built) -> None:
        if not isinstance(built, Built):
            raise wrong_type("built", built, "a built model, so call `engine.load` instead")
        self._built, self._model, self._dataset = built, built.model, built.model.dataset
        self.library = Library(built.model.recipe, self._dataset)
        self.data = self.library.data
        self.home = built.home
        self.watched = built.model.watched

    def recommend(
        self,
        persona: str | Persona | None = None,
        *,
        user: str | int | None = None,
        like: Texts | None = None,
        dials: Dials | None = None,
        hold: Texts = (),
        steering: str = DEFAULT_STEERING,
        taste: str = DEFAULT_TASTE,
        top: int = 10,
        seen: Texts = (),
        forget: Texts = (),
        exclude: Texts = (),
        variety: float = 0.0,
        popularity: float = 0.0,
        similarity: str | None = None,
        placement: str = "centroid",
        per_author: int | None = None,
        watch: str | None = None,
        explain: bool = False,
    ) -> Recommendation:
        """The top list for one of `persona`, `user` or `like`, with `dials` from −5 to +5.

        The dials in `hold` keep their mean where it is at rest. `seen`, `forget` and `exclude`
        edit the history for this call alone. Titles are matched loosely, or given as `id:ID`.
        A mistake in the arguments raises `SteerError`.
        """
        who = self._who(persona, user, like)
        forgotten = [who.entry_named(t) or self.find(t).id for t in texts("forget", forget)]
        who = who.edited(forgotten, self._ids("seen", seen), self._ids("exclude", exclude))
        weights = _number(variety), _number(popularity)
        options = RerankOptions(*weights, similarity, placement, _limit(per_author), taste)
        ranker = self.ranker(who, steering=steering, hold=hold, options=options)
        return ranker.recommend(dials, top=top, watch=watch, explain=explain)

    def ranker(
        self,
        persona: str | Persona,
        *,
        steering: str = DEFAULT_STEERING,
        hold: Texts = (),
        options: RerankOptions | None = None,
        own_dials: Iterable[ExampleDial] | None = None,
    ) -> Ranker:
        """For many questions about one person. `own_dials` stand in for the saved ones."""
        check_type("steering", steering, str)
        check_type("options", options, RerankOptions | None)
        who, held = self._persona(persona), dial_names("hold", hold)
        options, dials = options or RerankOptions(), self._finder(own_dials)
        return Ranker(self._model, who, steering, options, held, dials, self.dial_names)

    # People

    @property
    def user_ids(self) -> list[str]:
        return list(self._dataset.user_ids)

    @property
    def built_in_personas(self) -> list[Persona]:
        return list(self._built.personas)

    @property
    def persona_names(self) -> list[str]:
        built_in = [persona.name for persona in self._built.personas]
        return list(dict.fromkeys(built_in + self.library.personas.names()))

    def persona(self, name: str) -> Persona:
        """A saved persona, a built-in one, `nobody`, or `user:ID`."""
        check_type("name", name, str)
        if name.startswith(USER_PREFIX):
            return self._user(name.removeprefix(USER_PREFIX))
        wanted = clean(name).lower()
        if saved := self.library.personas.get(wanted):
            return saved
        for persona in [*self._built.personas, NOBODY]:
            if persona.name.lower() == wanted:
                return persona
        raise unknown("persona", clean(name), self.persona_names)

    # Dials

    @property
    def dial_names(self) -> list[str]:
        """The dials that every result gives scores on; the watched tag is first."""
        return list(dict.fromkeys([*self._model.reference_dials, *self._panel]))

    @property
    def encoded_tags(self) -> list[str]:
        """Every tag that can be a dial, best AUC first."""
        return list(self._model.encoded_tags)

    @property
    def pool(self) -> list[str]:
        """The tags that the recipe names as moods; where it names none, the encoded ones."""
        return list(self._model.pool)

    def panel(self, persona: str | Persona) -> list[str]:
        """The dials to offer this person. An adult tag is there only if their history has it."""
        history = self._dataset.modelled_rows(e.id for e in self._persona(persona).history)
        own = [tag for tag in adult_dials(self._model) if has_tag(self._model, history, tag)]
        return list(dict.fromkeys([*self._panel, *own[:1]]))

    def dial(self, dial: str | ExampleDial) -> DialInfo:
        """How well a saved dial, a tag or a set of examples is encoded, if it can steer."""
        found = self._dial(dial)
        return DialInfo(
            name=found.name,
            auc=found.auc,
            se=found.se,
            sigma=found.sigma,
            from_examples=found.from_examples,
        )

    def dial_ends(self, dial: str | ExampleDial, count: int = 5) -> tuple[list[Title], list[Title]]:
        """The well-known titles that lie most along its direction, and most against it."""
        check_type("count", count, int)
        most, least = ends(self._dial(dial), max(count, 0))
        return list(map(self._title, most)), list(map(self._title, least))

    # Titles

    def find(self, title: str) -> Title:
        """The one item that a loosely typed title, or `id:ID`, clearly means."""
        check_type("title", title, str)
        by_id = self.title(title[3:]) if title.startswith("id:") else None
        return by_id or self._title(self._built.search.resolve(title))

    def title(self, item_id: str) -> Title | None:
        check_type("item_id", item_id, str)
        row = self._dataset.catalogue.row_of.get(item_id)
        return None if row is None else self._title(row)

    def search(self, text: str, limit: int = 20) -> list[Title]:
        """Best first; with no text, the most rated. The first search builds an index."""
        check_type("text", text, str)
        check_type("limit", limit, int)
        if text:
            return list(map(self._title, self._built.search.search(text, max(limit, 0))))
        most_rated = np.argsort(-self._dataset.item_counts, kind="stable")[: max(limit, 0)]
        return list(map(self._title, most_rated.tolist()))

    # The model itself

    @property
    def training(self) -> dict[str, str]:
        """In words: where the factors come from, and what predicts taste."""
        return self._model.described()

    def export(self, folder: str | Path) -> list[Path]:
        """Writes the items, vectors and directions in plain formats, and gives the files."""
        check_type("folder", folder, str | PathLike)
        return export_model(self._model, self.dial_names, Path(folder))

    @cached_property
    def _panel(self) -> list[str]:
        return panel_dials(self._model)

    def _finder(self, own_dials: Iterable[ExampleDial] | None) -> DialFinder:
        if own_dials is None:
            return DialFinder(self._model, self.library.dials.lookup())
        given = [own_dials] if isinstance(own_dials, ExampleDial) else own_dials
        own = map(checked_dial, several("own_dials", given, ExampleDial, "a list of ExampleDial"))
        return DialFinder(self._model, {dial.name: dial for dial in own}.get)

    def _dial(self, dial: str | ExampleDial) -> Dial:
        if isinstance(dial, ExampleDial):
            return self._model.dial(checked_dial(dial))
        return self._finder(None).steerable(dial_name(dial))

    def _who(self, persona: str | Persona | None, user: object, like: Texts | None) -> Persona:
        if sum(choice is not None for choice in (persona, user, like)) != 1:
            raise SteerError(
                "Say whose taste to start from.", "Give exactly one of persona, user and like."
            )
        if persona is not None:
            return self._persona(persona)
        if like is None:
            if isinstance(plain(user), Iterable) and not isinstance(plain(user), str):
                raise wrong_type("user", user, "one user's id")
            return self._user(str(user))
        ids = list(dict.fromkeys(self._ids("like", like)))
        if not len(self._dataset.modelled_rows(ids)):
            raise SteerError(
                "None of those titles has enough ratings to be in the model.",
                "Name a better-known one too.",
            )
        return Persona("like", "Your picks", history=tuple(map(Entry, ids)))

    def _persona(self, persona: str | Persona) -> Persona:
        check_type("persona", persona, str | Persona)
        return persona if isinstance(persona, Persona) else self.persona(persona)

    def _user(self, user_id: str) -> Persona:
        dataset = self._dataset
        if user_id not in dataset.user_row:
            sampled = "the sample of users kept from " if dataset.full_counts else ""
            raise SteerError(
                f"There is no user “{clean(user_id)}” in {sampled}{self.data.name}.",
                f"Its ids look like {', '.join(dataset.user_ids[:3])}.",
            )
        return user_persona(dataset, dataset.user_row[user_id])

    def _ids(self, argument: str, titles: Texts) -> list[str]:
        return [self.find(title).id for title in texts(argument, titles)]

    def _title(self, row: int) -> Title:
        catalogue = self._dataset.catalogue
        return Title(
            id=catalogue.ids[row],
            title=catalogue.titles[row],
            author=catalogue.author(row) or None,
            genres=list(catalogue.genres[row]),
            modelled=row < self._dataset.n_items,
        )


def _number(value: Any) -> Any:
    return float(value) if isinstance(value, Decimal) else plain(value)


def _limit(value: Any) -> Any:
    """At most 2.5 is at most 2, and infinity is no limit."""
    value = _number(value)
    if isinstance(value, float) and value >= 1:
        return None if value == inf else floor(value)
    return value
