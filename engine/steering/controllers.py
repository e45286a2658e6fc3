"""The controllers, by the names that people choose them with."""

from engine.steering.baselines import Filter, Rerank
from engine.steering.calibrated import Calibrated
from engine.steering.classic import Classic
from engine.steering.controller import Controller

DEFAULT_STEERING = "calibrated"

CONTROLLERS: dict[str, type[Controller]] = {
    "calibrated": Calibrated,
    "classic": Classic,
    "rerank": Rerank,
    "filter": Filter,
}
