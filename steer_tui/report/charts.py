"""Draws a Chart as inline SVG. Colours come from the page's style sheet, for light and dark."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Self

from engine.experiments.blocks import Chart, Point

WIDTH, HEIGHT = 480, 300
LEFT, RIGHT, TOP, BOTTOM = 70, 464, 12, 254  # the edges of the plot
COLOURS = 9
MOST_TICKS = 6


@dataclass(frozen=True)
class Axis:
    ticks: list[float]
    low: float
    high: float
    pixels: tuple[int, int]
    log: bool = False

    @classmethod
    def around(cls, values: Sequence[float], pixels: tuple[int, int], log: bool = False) -> Self:
        """A log axis has a tick at each value, and a linear one at round numbers."""
        placed = [math.log2(value) for value in values] if log else values
        low, high = min(placed), max(placed)
        margin = (high - low) * 0.05 if high - low > 1e-9 else max(abs(high) * 0.1, 0.01)
        low, high = low - margin, high + margin
        return cls(sorted(set(values)) if log else round_ticks(low, high), low, high, pixels, log)

    def __call__(self, value: float) -> float:
        share = ((math.log2(value) if self.log else value) - self.low) / (self.high - self.low)
        return round(self.pixels[0] + share * (self.pixels[1] - self.pixels[0]), 1)

    def labelled_ticks(self) -> Iterator[tuple[float, str]]:
        """Where each tick stands, and its number with as many decimals as any of them needs."""
        digits = max(len(f"{tick:.9f}".rstrip("0").partition(".")[2]) for tick in self.ticks)
        for tick in self.ticks:
            yield self(tick), f"{tick:z.{digits}f}".replace("-", "−")


def round_ticks(low: float, high: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, within the range."""
    least = (high - low) / MOST_TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= least)
    return [round(n * step, 12) for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def figure(chart: Chart) -> str:
    """Empty for a chart with no points."""
    every = [point for series in chart.series.values() for point in series]
    if not every:
        return ""
    x = Axis.around([point.x for point in every], (LEFT, RIGHT), chart.x_scale == "log")
    y = Axis.around([end for point in every for end in _ends(point)], (BOTTOM, TOP))
    marks, legend = [], []
    for n, (name, series) in enumerate(chart.series.items()):
        colour = f'class="c{n % COLOURS}"'
        marks.append(f"<g {colour}>{''.join(_series(name, series, x, y, chart.joined))}</g>")
        legend.append(f"<li {colour}>{escape(name)}</li>")
    key = f'<ul class="legend">{"".join(legend)}</ul>' if len(legend) > 1 else ""
    return (
        f"<figure><figcaption>{escape(chart.title)}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(chart.title)}">'
        f"{''.join(_frame(chart, x, y))}{''.join(marks)}</svg>{key}</figure>"
    )


def _ends(point: Point) -> tuple[float, float]:
    return point.y - (point.se or 0), point.y + (point.se or 0)


def _frame(chart: Chart, x: Axis, y: Axis) -> Iterator[str]:
    for at, label in y.labelled_ticks():
        yield f'<path class="grid" d="M{LEFT} {at}H{RIGHT}"/>'
        yield f'<text x="{LEFT - 8}" y="{at + 4:.1f}" text-anchor="end">{label}</text>'
    for at, label in x.labelled_ticks():
        yield f'<path class="axis" d="M{at} {BOTTOM}v4"/>'
        yield f'<text x="{at}" y="{BOTTOM + 18}" text-anchor="middle">{label}</text>'
    yield f'<path class="axis" d="M{LEFT} {BOTTOM}H{RIGHT}"/>'
    names = {
        f"translate({(LEFT + RIGHT) // 2} {HEIGHT - 6})": chart.x_label,
        f"translate(12 {(TOP + BOTTOM) // 2}) rotate(-90)": chart.y_label,
    }
    for place, name in names.items():
        yield f'<text transform="{place}" text-anchor="middle">{escape(name)}</text>'


def _series(name: str, series: list[Point], x: Axis, y: Axis, joined: bool) -> Iterator[str]:
    if joined and len(series) > 1:
        yield f'<polyline points="{" ".join(f"{x(p.x)},{y(p.y)}" for p in series)}"/>'
    for point in series:
        if point.se:
            low, high = map(y, _ends(point))
            yield f'<path class="error" d="M{x(point.x)} {low}V{high}"/>'
        tip = f"{', '.join(filter(None, [name, point.label]))}: {point.x:.3g}, {point.y:.3g}"
        yield (
            f'<circle cx="{x(point.x)}" cy="{y(point.y)}" r="{3.2 if joined else 4.5}">'
            f"<title>{escape(tip)}</title></circle>"
        )
