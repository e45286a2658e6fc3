"""The controllers, by the names that people choose them with."""

from collections.abc import Callable

from engine.steering.audience import Audience
from engine.steering.baselines import Filter, Rerank
from engine.steering.calibrated import Calibrated
from engine.steering.classic import Classic
from engine.steering.controller import Controller
from engine.steering.shape import Shape

DEFAULT_STEERING = "calibrated"

CONTROLLERS: dict[str, Callable[[Audience, Shape], Controller]] = {
    "calibrated": Calibrated,
    "classic": Classic,
    "rerank": Rerank,
    "filter": Filter,
}
