"""What follows from a state: its lists, and the answers that its view shows."""

from functools import cached_property, lru_cache

from engine.model.directions import Dial
from engine.personas.persona import Persona
from engine.workbench.bench import Workbench
from engine.workbench.card import Card, card
from engine.workbench.readings import response_curve
from engine.workbench.why_not import WhyNot, why_not
from steer_tui.explorer.session.state import State

# Each is asked again at every redraw, with the same question for as long as one dial is nudged.
_curve = lru_cache(maxsize=4)(response_curve)
_card = lru_cache(maxsize=4)(card)
_why_not = lru_cache(maxsize=4)(why_not)


class Scene:
    def __init__(self, bench: Workbench, state: State) -> None:
        self.bench = bench
        self.state = state
        # Ranked here and now: a worker's stale answer could arrive after a newer one.
        self.listing = bench.listing(state.query)
        self.rival_listing = bench.listing(rival) if (rival := state.rival_query) else None

    def dial(self, name: str) -> Dial:
        return self.bench.dial(self.state.query, name)

    @property
    def chosen_row(self) -> int | None:
        rows = self.listing.rows
        return rows[min(self.state.rank, len(rows)) - 1] if rows else None

    @property
    def curve(self) -> list[float | None]:
        state = self.state
        return _curve(self.bench, state.query.turned(state.dial, 0), state.dial, state.watched)

    @property
    def card(self) -> Card:
        return _card(self.bench, self.state.query.at_rest(), self.state.dial)

    @property
    def why_not(self) -> WhyNot:
        return _why_not(self.bench, self.state.query, self.state.sought, self.state.dials)

    @cached_property
    def personas(self) -> list[Persona]:
        """Those on offer, and the current one if it is not among them; all as they were saved."""
        named = {p.name: p for p in (*self.bench.built.personas, *self.state.saved)}
        named.setdefault(self.state.query.persona.name, self.state.query.persona)
        return list(named.values())
