"""The Python interface."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from engine.data.text import clean
from engine.errors import SteerError
from engine.personas.library import saved_dials, saved_personas
from engine.personas.persona import Entry, Persona
from engine.results import Recommendation
from engine.steering.controllers import DEFAULT_STEERING
from engine.steering.shape import Shape
from engine.workbench.bench import Workbench
from engine.workbench.present import recommendation
from engine.workbench.query import Query

Titles = str | Iterable[str]


def load(data: str | Path = "films", *, home: str | Path | None = None) -> "Recommender":
    """Opens `films`, a named data set, a folder, a zip or a recipe. Only the first call builds."""
    return Recommender(Workbench.load(data, home))


class Recommender:
    """A built model. Get one from `load`."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    @property
    def dial_names(self) -> list[str]:
        """The dials that the explorer opens with; the watched tag is first."""
        return list(self._bench.model.dial_names)

    @property
    def user_ids(self) -> list[str]:
        return list(self._bench.dataset.user_ids)

    @property
    def persona_names(self) -> list[str]:
        built_in = [persona.name for persona in self._bench.built.personas]
        return list(dict.fromkeys(built_in + saved_personas(self._bench.recipe).names()))

    def recommend(
        self,
        persona: str | None = None,
        *,
        user: str | int | None = None,
        like: Titles | None = None,
        dials: Mapping[str, float] | None = None,
        steering: str = DEFAULT_STEERING,
        top: int = 10,
        seen: Titles = (),
        forget: Titles = (),
        exclude: Titles = (),
        variety: float = 0.0,
        popularity: float = 0.0,
        similarity: str | None = None,
        placement: str = "centroid",
        per_author: int | None = None,
        watch: str | None = None,
        explain: bool = False,
    ) -> Recommendation:
        """The top list for one of `persona`, `user` or `like`, with `dials` from −5 to +5.

        `seen`, `forget` and `exclude` edit the history for this call alone. Titles are matched
        loosely, or given as `id:ID`. A mistake in the arguments raises `SteerError`.
        """
        who = self._who(persona, user, like)
        for title in _several(forget):
            who = who.without(who.entry_named(title) or self._bench.id_of(title))
        for item_id in self._ids(seen):
            who = who.having_seen(item_id)
        for item_id in self._ids(exclude):
            who = who.not_wanting(item_id)

        notches = {clean(name).lower(): notch for name, notch in (dials or {}).items()}
        if len(notches) < len(dials or {}):
            raise SteerError("A dial is given twice.", "Give each dial once.")
        watched = clean(watch).lower() if watch else self._bench.model.watched
        saved = saved_dials(self._bench.recipe)
        own = tuple(saved.load(name) for name in saved.names() if name in (*notches, watched))
        shape = Shape(variety, popularity, similarity, placement, per_author)
        query = Query(who, steering=steering, shape=shape, top=top, own_dials=own)
        for name, notch in notches.items():
            self._bench.usable_dial(query, name)
            query = query.turned(name, notch)
        return recommendation(self._bench, query, watched, explain=explain)

    def _who(self, persona: str | None, user: str | int | None, like: Titles | None) -> Persona:
        if sum(choice is not None for choice in (persona, user, like)) != 1:
            raise SteerError(
                "Say whose taste to start from.", "Give exactly one of persona, user and like."
            )
        if persona is not None:
            return self._bench.persona(persona)
        if user is not None:
            return self._bench.user(str(user))
        ids = list(dict.fromkeys(self._ids(like or ())))
        if not len(self._bench.dataset.modelled_rows(ids)):
            raise SteerError(
                "None of those titles has enough ratings to be in the model.",
                "Name a better-known one too.",
            )
        return Persona("like", "Your picks", history=tuple(map(Entry, ids)))

    def _ids(self, titles: Titles) -> list[str]:
        return [self._bench.id_of(title) for title in _several(titles)]


def _several(titles: Titles) -> Iterable[str]:
    return [titles] if isinstance(titles, str) else titles
