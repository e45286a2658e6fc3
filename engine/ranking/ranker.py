"""A Ranker answers for one person, and keeps what it has solved. So it belongs to one caller."""

from collections.abc import Iterable, Sequence
from math import isnan

import numpy as np

from engine.checks import check_type
from engine.errors import SteerError, unknown
from engine.model.directions import Dial
from engine.model.model import Model
from engine.personas.persona import Persona
from engine.ranking.dials import DialFinder, Dials, dial_name, dial_names
from engine.ranking.listing import Listing, listing
from engine.ranking.slopes import slopes
from engine.ranking.why import DIGITS, explanation
from engine.ranking.why_not import why_not
from engine.results import DialSlopes, Explanation, Item, Recommendation, WhyNot
from engine.scoring.users import UserBatch
from engine.steering.controller import MOST_NOTCHES, Notches
from engine.steering.controllers import CONTROLLERS
from engine.steering.options import RerankOptions


class Ranker:
    """Get one from `Recommender.ranker`. Every answer follows from its arguments alone."""

    def __init__(
        self,
        model: Model,
        persona: Persona,
        steering: str,
        options: RerankOptions,
        hold: Sequence[str],
        dials: DialFinder,
        tags: Sequence[str],
    ) -> None:
        if steering not in CONTROLLERS:
            raise unknown("steering", steering, CONTROLLERS)
        self._model, self._persona, self._steering = model, persona, steering
        self._dials, self._tags = dials, tags
        users, held = UserBatch.of_persona(model, persona), list(map(dials.steerable, hold))
        self._controller = CONTROLLERS[steering](users, options, held)
        self._at_rest: dict[int, Listing] = {}

    def recommend(
        self,
        dials: Dials | None = None,
        *,
        top: int = 10,
        watch: str | None = None,
        tags: str | Iterable[str] = (),
        explain: bool = False,
    ) -> Recommendation:
        """`tags` names more dials to give each title's score on."""
        notches, controller = self._dials.notches(dials), self._controller
        if both := [dial.name for dial in controller.held if dial in notches]:
            raise SteerError(f"The dial “{both[0]}” is both held and turned.", "Choose one.")
        watched = self._watched(watch)
        now, rest = self._listing(notches, top), self._listing({}, top)
        named = map(self._dials.get, [*self._tags, *dial_names("tags", tags)])
        shown = list(dict.fromkeys([watched, *named, *notches, *controller.held]))
        return Recommendation(
            data=self._model.recipe.name,
            persona=self._persona.name,
            steering=self._steering,
            dials={dial.name: notch for dial, notch in notches.items()},
            watched=watched.name,
            scores_from=self._model.recipe.scores_from,
            mean_at_rest=_measured_mean(watched, rest.rows),
            mean=_measured_mean(watched, now.rows),
            kept=len(set(now.rows) & set(rest.rows)),
            notes=self._notes(notches),
            items=self._items(now, rest, shown, notches if explain else None),
            taste=controller.options.taste if self._steering != "classic" else "als",
            hold=[dial.name for dial in controller.held],
        )

    def explain(self, item_id: str, dials: Dials | None = None) -> Explanation:
        """Why one title scores as it does, whether it is listed or not."""
        check_type("item_id", item_id, str)
        notches, row = self._dials.notches(dials), self._model.dataset.modelled_row(item_id)
        score = -np.inf if row is None else float(self._controller.scores(notches)[0, row])
        if row is None or score == -np.inf:
            raise SteerError(f"The item “{item_id}” has no score here.", "`why_not` says why.")
        return explanation(self._controller, notches, row, score)

    def why_not(
        self, item_id: str, dials: Dials | None = None, *, among: Iterable[str], top: int = 10
    ) -> WhyNot:
        """Where a title ranks, and the fewest presses, `among` these dials, that would list it."""
        check_type("item_id", item_id, str)
        if any(entry.id == item_id for entry in self._persona.history):
            return WhyNot(rank=None, obstacle="It is in the history already.")
        if any(entry.id == item_id for entry in self._persona.unwanted):
            return WhyNot(rank=None, obstacle="It is marked as not wanted.")
        if item_id not in self._model.dataset.catalogue.row_of:
            raise SteerError(f"No item here has the id “{item_id}”.", "`find` gives a title's id.")
        if (row := self._model.dataset.modelled_row(item_id)) is None:
            return WhyNot(rank=None, obstacle="It has too few ratings to be in the model.")
        tried = map(self._dials.steerable, dial_names("among", among))
        free = [dial for dial in tried if dial not in self._controller.held]
        return why_not(self._controller, self._dials.notches(dials), row, free, top)

    def reach(self, dial: str, dials: Dials | None = None) -> tuple[int, int]:
        """The lowest and highest notch at which `dial` still moves the list, beside the others."""

        def last(sign: int) -> int:
            notches = range(sign * MOST_NOTCHES, 0, -sign)
            return next((n for n in notches if not self.has_run_out(dial, n, dials)), 0)

        return last(-1), last(1)

    def has_run_out(self, dial: str, notch: float, dials: Dials | None = None) -> bool:
        """Whether the press that takes `dial` out to `notch` has nothing to offer."""
        check_type("notch", notch, float)
        notches = self._with(dials, dial, notch)
        turned = self._dials.get(dial_name(dial))
        return turned in notches and bool(self._controller.has_run_out(notches, turned)[0])

    def curve(
        self, dial: str, dials: Dials | None = None, *, watch: str | None = None, top: int = 10
    ) -> dict[int, float | None]:
        """The list's mean score on the watched tag at each notch of `dial`, estimates included."""
        scores, notches = self._watched(watch).scores, range(-MOST_NOTCHES, MOST_NOTCHES + 1)
        lists = {n: self._listing(self._with(dials, dial, n), top).rows for n in notches}
        return {n: float(scores[rows].mean()) if rows else None for n, rows in lists.items()}

    def slopes(self, dial: str) -> DialSlopes:
        """What a notch moves for the data's own users, steered as this person is."""
        return slopes(self._controller, self._dials.get(dial_name(dial)))

    def _watched(self, watch: str | None) -> Dial:
        if watch is None or (isinstance(watch, str | int) and not watch):
            return self._dials.get(self._model.watched)
        return self._dials.get(dial_name(watch, "watch"))

    def _with(self, dials: Dials | None, dial: str, notch: float) -> Notches:
        others = self._dials.notches(dials)
        others.pop(self._dials.steerable(dial_name(dial)), None)
        return others | self._dials.notches({dial: notch})

    def _listing(self, notches: Notches, top: int) -> Listing:
        if notches:
            return listing(self._controller, notches, top)
        check_type("top", top, int)
        if top not in self._at_rest:
            self._at_rest[top] = listing(self._controller, {}, top)
        return self._at_rest[top]

    def _items(
        self, now: Listing, rest: Listing, shown: list[Dial], explained: Notches | None
    ) -> list[Item]:
        catalogue = self._model.dataset.catalogue
        rest_ranks = {row: rank for rank, row in enumerate(rest.rows, 1)}
        known = {dial: dial.known[now.rows].tolist() for dial in shown}

        def item(place: int, row: int) -> Item:
            score, tags = float(now.scores[row]), {d: _number(known[d][place]) for d in shown}
            return Item(
                id=catalogue.ids[row],
                title=catalogue.titles[row],
                author=catalogue.author(row) or None,
                score=score,
                rank_at_rest=rest_ranks.get(row),
                tags={dial.name: value for dial, value in tags.items()},
                estimates={
                    dial.name: round(float(dial.estimate[row]), DIGITS)
                    for dial, value in tags.items()
                    if value is None
                },
                explanation=None
                if explained is None
                else explanation(self._controller, explained, row, score),
            )

        return [item(place, row) for place, row in enumerate(now.rows)]

    def _notes(self, notches: Notches) -> list[str]:
        """What a person should know about this list that the list does not show."""
        controller, found = self._controller, []
        users, options, nouns = controller.users, controller.options, self._model.recipe.nouns
        if not len(users.histories.items):
            found.append(f"With no history in this model, the most-rated {nouns} lead.")
        elif (self._steering, options.placement) == ("classic", "ridge_fold_in") and (
            not users.ridge_fold_in.any()
        ):
            found.append("ridge_fold_in needs ratings that differ, so the centroid stands in.")
        if options.per_author and not any(self._model.dataset.catalogue.authors):
            found.append("This catalogue names no authors, so there is nothing to cap.")
        if controller.held and not controller.can_hold:
            found.append(f"{self._steering.capitalize()} steering cannot hold a dial.")
        return found + [
            f"Nothing {'more' if notch > 0 else 'less'} {dial.name} to offer within this taste."
            for dial, notch in notches.items()
            if controller.has_run_out(notches, dial)[0]
        ]


def _measured_mean(dial: Dial, rows: list[int]) -> float | None:
    """Of the known scores alone."""
    known = [score for score in dial.known[rows].tolist() if not isnan(score)]
    return _number(sum(known) / len(known)) if known else None


def _number(value: float) -> float | None:
    return None if isnan(value) else round(value, DIGITS)
