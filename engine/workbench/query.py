"""Everything that decides a list, as one value."""

from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Self

from engine.errors import SteerError, unknown
from engine.model.examples import ExampleDial
from engine.personas.persona import Persona
from engine.steering.controller import MOST_NOTCHES
from engine.steering.controllers import CONTROLLERS, DEFAULT_STEERING
from engine.steering.shape import Shape

MOST_LISTED = 10_000


@dataclass(frozen=True)
class Query:
    persona: Persona
    notches: tuple[tuple[str, float], ...] = ()  # by name, without zeros
    steering: str = DEFAULT_STEERING
    shape: Shape = field(default_factory=Shape)
    top: int = 10
    own_dials: tuple[ExampleDial, ...] = ()

    def __post_init__(self) -> None:
        if self.steering not in CONTROLLERS:
            raise unknown("steering", self.steering, CONTROLLERS)
        if not isinstance(self.top, Integral) or not 1 <= self.top <= MOST_LISTED:
            raise SteerError(f"Cannot list {self.top} titles.", f"Ask for 1 to {MOST_LISTED:,}.")

    def notch(self, dial: str) -> float:
        return dict(self.notches).get(dial, 0)

    def turned(self, dial: str, notch: float) -> Self:
        if not isinstance(notch, Real) or not abs(notch) <= MOST_NOTCHES:
            raise SteerError(
                f"The dial “{dial}” cannot stand at {notch!r}.",
                f"Dials run from −{MOST_NOTCHES} to +{MOST_NOTCHES}.",
            )
        notches = {**dict(self.notches), dial: int(notch) if notch % 1 == 0 else float(notch)}
        return replace(self, notches=tuple(sorted((d, n) for d, n in notches.items() if n)))

    def at_rest(self) -> Self:
        return replace(self, notches=())
