"""Which titles may be listed at all, and what shuts each of the others out."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from engine.arrays import Bools
from engine.checks import ids_in, wrong_type
from engine.data.dataset import Dataset
from engine.data.recipe import Recipe
from engine.errors import SteerError
from engine.personas.persona import Persona
from engine.ranking.in_order import Obstacle, out_of_order
from engine.ranking.limits import DialScores, Limit, NoSuchName, passing, value_for

REMEDIES = {
    "watchlist": "An import keeps a Letterboxd watchlist or a to-read shelf.",
    "shortlist": "Star a few titles in the explorer.",
}


class Eligibility:
    def __init__(
        self,
        dataset: Dataset,
        people: Sequence[Persona],
        where: Iterable[str],
        among: Collection[str] | None,
        in_order: bool,
        dials: DialScores = lambda name: None,
    ) -> None:
        self._dataset, self._people, self._dials = dataset, people, dials
        asked = {limit: passing(dataset, limit, dials) for limit in map(Limit.parse, where)}
        saved = (Limit.parse(text) for person in people for text in person.where)
        self._passing = {limit: self._saved(limit) for limit in saved} | asked
        self.limits = list(map(str, self._passing))
        self._among = None if among is None else self._marked(dataset.modelled_rows(among))
        self._unordered: dict[int, Obstacle] = {}
        for person in people if in_order else ():
            self._unordered |= out_of_order(dataset, _seen_rows(dataset, person))

        masks = [*self._passing.values(), *([] if self._among is None else [self._among])]
        if self._unordered:
            masks.append(~self._waiting())
        self.allowed: Bools | None = np.logical_and.reduce(masks) if masks else None

    def obstacle(self, row: int) -> str:
        """Why a title cannot be listed, whatever the dials; empty if it can."""
        dataset, item_id = self._dataset, self._dataset.catalogue.ids[row]
        for person in self._people:
            whose = f"{person.title}'s" if len(self._people) > 1 else "the"
            if any(entry.id == item_id for entry in person.history):
                return f"It is in {whose} history already."
            if any(entry.id == item_id for entry in person.unwanted):
                return "It is marked as not wanted."
        if row >= dataset.n_items:
            return "It has too few ratings to be in the model, and no tags to place it by."
        if failed := [limit for limit, passes in self._passing.items() if not passes[row]]:
            return " ".join(
                f"The limit {limit} shuts it out: {value_for(dataset, limit, row, self._dials)}."
                for limit in failed
            )
        if self._among is not None and not self._among[row]:
            return "It is not among the titles that are being ranked."
        if found := self._unordered.get(row):
            other = "" if found.other is None else dataset.catalogue.titles[found.other]
            return f"The list is kept in order. {found.why.format(other)}"
        return ""

    def unrated_in_history(self) -> int:
        rows = self._dataset.modelled_rows(e.id for person in self._people for e in person.history)
        return int((rows >= self._dataset.n_rated).sum())

    def reasons(self, recipe: Recipe) -> list[str]:
        """How many titles each rule lets through, the strictest first."""

        def counted(marked: Bools, one: str, several: str) -> tuple[int, str]:
            count = int(marked.sum())
            words = f"{recipe.noun} {one}" if count == 1 else f"{recipe.nouns} {several}"
            return count, f"{count:,} {words}"

        rules = [
            (passes, f"passes {limit}", f"pass {limit}") for limit, passes in self._passing.items()
        ]
        if self._among is not None:
            given = "of those given can be ranked"
            rules.append((self._among, given, given))
        found = [words for _, words in sorted(counted(*rule) for rule in rules)]
        waiting = np.logical_and.reduce([self._waiting(), *(rule[0] for rule in rules)])
        return found + ["sequels wait for their earlier parts"] * bool(waiting.any())

    def _waiting(self) -> Bools:
        return self._marked(row for row in self._unordered if row < self._dataset.n_items)

    def _saved(self, limit: Limit) -> Bools:
        """It may have been saved with another edition of the data, which knew more."""
        try:
            return passing(self._dataset, limit, self._dials)
        except NoSuchName:
            return self._marked(())

    def _marked(self, rows: Iterable[int]) -> Bools:
        marked = np.zeros(self._dataset.n_items, bool)
        marked[list(rows)] = True
        return marked


def chosen_ids(among: object, people: Sequence[Persona] | None) -> list[str] | None:
    """The ids that `among` gives or names. The data's own users, as None, have no lists."""
    if among is None:
        return None
    if not isinstance(among, str):
        return ids_in("among", among)
    if people is None:
        raise SteerError("The data's own users have no watchlists.", "Give the titles to rank.")
    if (name := among.strip().lower()) not in REMEDIES:
        raise wrong_type("among", among, 'a list of ids, "watchlist" or "shortlist"')
    if not (ids := [one for person in people for one in getattr(person, name)]):
        whose = " and ".join(person.title for person in people)
        raise SteerError(f"There is no {name} for {whose}.", REMEDIES[name])
    return ids


def _seen_rows(dataset: Dataset, person: Persona) -> set[int]:
    """A title that was rated low was seen too."""
    seen = [*person.history, *(entry for entry in person.unwanted if entry.stars is not None)]
    rows = dataset.catalogue.row_of
    return {rows[entry.id] for entry in seen if entry.id in rows}
