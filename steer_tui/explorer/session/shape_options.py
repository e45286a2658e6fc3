"""The settings of the shape panel, and the values that left and right step through."""

from dataclasses import dataclass

from engine.steering.controllers import CONTROLLERS, DEFAULT_STEERING
from engine.steering.shape import PLACEMENTS, SIMILARITIES
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.scene import Scene


@dataclass(frozen=True)
class Option:
    label: str
    about: str
    words: tuple[str, ...]  # of its command, up to the value
    values: tuple[str, ...]
    default: str
    value: str

    def stepped(self, by: int) -> Command:
        at = self.values.index(self.value if self.value in self.values else self.default)
        return Command(*self.words, self.values[min(max(at + by, 0), len(self.values) - 1)])


def shape_options(scene: Scene) -> list[Option]:
    query, bench = scene.state.query, scene.bench
    shape = query.shape
    options = [
        Option(
            "steering",
            "How dials act: solved for each person, by direction, by tag score, or by cutting.",
            ("steering",),
            tuple(CONTROLLERS),
            DEFAULT_STEERING,
            query.steering,
        ),
        Option(
            "variety",
            "Spreads the list over unlike titles (MMR, with λ = 1 − variety).",
            ("shape", "variety"),
            ("0", "0.2", "0.4", "0.6", "0.8"),
            "0",
            f"{shape.variety:g}",
        ),
        Option(
            "popularity",
            "Above 0 favours what many have rated; below 0, the less known.",
            ("shape", "popularity"),
            ("-1", "-0.6", "-0.3", "-0.1", "0", "0.1", "0.3", "0.6", "1"),
            "0",
            f"{shape.popularity:g}",
        ),
        Option(
            "similarity",
            "Dot favours strong, popular titles. Auto is cosine for classic, else dot.",
            ("shape", "similarity"),
            ("auto", *SIMILARITIES),
            "auto",
            shape.similarity or "auto",
        ),
        Option(
            "placement",
            "Where classic steering puts a person before the dials move them.",
            ("shape", "placement"),
            PLACEMENTS,
            PLACEMENTS[0],
            shape.placement,
        ),
        Option(
            "per author",
            "At most this many titles by one author.",
            ("shape", "per-author"),
            ("off", "1", "2", "3", "5"),
            "off",
            str(shape.per_author or "off"),
        ),
    ]
    return options if bench.has_authors else options[:-1]
