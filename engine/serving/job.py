"""Lists for many users. Each is made alone, by the steps of `recommend`, so the two agree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats
from engine.data.dataset import FullCounts, Histories
from engine.model.directions import Dial
from engine.model.model import Model
from engine.personas.builtin import user_persona
from engine.personas.persona import Persona
from engine.ranking.eligibility import Eligibility
from engine.ranking.listing import listing
from engine.scoring.users import UserBatch
from engine.steering.controller import Controller
from engine.steering.options import RerankOptions

Edits = tuple[Sequence[str], Sequence[str], Sequence[str]]  # ids to forget, mark seen and exclude


class Order(NamedTuple):
    """All that is known of one user, so that whoever fills it needs no ratings."""

    user: str
    dials: Mapping[str, float]
    histories: Histories
    unwanted: Histories | None
    given_factors: Floats | None
    person: Persona | None  # where the list is kept in order


class Listed(NamedTuple):
    user: str
    rows: list[int]
    scores: list[float]


@dataclass(frozen=True, eq=False)
class Job:
    """What is the same for every user."""

    model: Model
    kind: type[Controller]
    options: RerankOptions
    dials: Mapping[str, Dial]  # every one that anyone has turned
    held: Sequence[Dial]
    allowed: Bools | None
    chosen: bool
    top: int

    def fill(self, orders: Iterable[Order]) -> list[Listed]:
        return list(map(self._listed, orders))

    def without_ratings(self) -> "Job":
        """A copy to send to another process, whose size does not grow with the users."""
        model, dataset = self.model, self.model.dataset
        bare = replace(
            dataset,
            user_ids=[],
            histories=dataset.histories.take([]),
            set_aside=None,
            full_counts=FullCounts(dataset.n_users, dataset.item_counts),
        )
        recipe, factors = replace(model.recipe, frames={}), replace(model.factors, users=None)
        return replace(self, model=replace(model, recipe=recipe, dataset=bare, factors=factors))

    def _listed(self, order: Order) -> Listed:
        allowed, dataset = self.allowed, self.model.dataset.whole
        if order.person:
            in_turn = Eligibility(dataset, [order.person], (), None, in_order=True).allowed
            if in_turn is not None:
                allowed = in_turn if allowed is None else allowed & in_turn
        users = UserBatch(
            self.model,
            order.histories,
            order.unwanted,
            order.given_factors,
            None if allowed is None else allowed[: self.model.dataset.n_items],
            self.chosen,
        )
        notches = {self.dials[name]: notch for name, notch in order.dials.items()}
        found = listing(self.kind(users, self.options, self.held), notches, self.top)
        return Listed(order.user, found.rows, found.scores[np.array(found.rows, int)].tolist())


def orders_for(
    job: Job, users: Iterable[tuple[str, Mapping[str, float]]], edits: Sequence[Edits]
) -> Iterator[Order]:
    model, is_edited = job.model, any(map(any, edits))
    for user, dials in users:
        row, person = model.dataset.user_row[user], None
        if is_edited or job.options.in_order:
            person = user_persona(model.dataset, row)
            for edit in edits:
                person = person.edited(*edit)
        own = UserBatch.of_persona(model, person) if person else UserBatch.of_users(model, [row])
        in_order = person if job.options.in_order else None
        yield Order(user, dials, own.histories, own.unwanted, own.given_factors, in_order)
