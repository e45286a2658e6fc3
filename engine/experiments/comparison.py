"""What differs between two reports, figure by figure, beyond the errors that they give."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import erfc, hypot, sqrt
from typing import Any, NamedTuple

from engine.experiments.blocks import Table
from engine.experiments.cells import Cell, Column, amount, shown
from engine.experiments.estimate import Estimate

ROUNDING = 2e-6  # report.json keeps six decimals

Place = tuple[str, tuple[str, ...], str]  # a table's name, a row's labels and a column's name


class Figure(NamedTuple):
    cell: Cell
    column: Column


@dataclass(frozen=True)
class Difference:
    table: str  # "E12/open"
    row: str
    column: str
    a: float
    b: float
    se: float | None  # of b − a; None where a figure has no error
    shown: tuple[str, str, str]  # a, b and b − a, as their table would print them


@dataclass(frozen=True)
class Comparison:
    setup: dict[str, tuple[Any, Any]]  # the settings, versions and hashes that differ
    compared: int  # figures that both reports have, with an error
    bar: float  # in standard errors of the difference
    beyond_error: list[Difference]
    without_error: list[Difference]  # they print differently, and have no error to judge that by
    only_in_a: list[str]  # tables, and rows and columns of the tables that both have
    only_in_b: list[str]

    @property
    def by_chance(self) -> float:
        """How many would pass the bar between two independent samples of the same thing."""
        return self.compared * erfc(self.bar / sqrt(2))


def compare(
    tables: tuple[Mapping[str, Table], Mapping[str, Table]],
    setups: tuple[Mapping[str, Any], Mapping[str, Any]],
    bar: float,
) -> Comparison:
    """The errors count as independent, which is cautious where both graded the same users."""
    ours, theirs = (dict(_figures(each)) for each in tables)
    found = [_difference(place, ours[place], theirs[place]) for place in ours if place in theirs]
    judged = [each for each in found if each.se is not None]
    first, second = setups
    names = dict.fromkeys([*first, *second])
    return Comparison(
        {n: (first.get(n), second.get(n)) for n in names if first.get(n) != second.get(n)},
        len(judged),
        bar,
        [each for each in judged if abs(each.b - each.a) > bar * (each.se or 0) + ROUNDING],
        [each for each in found if each.se is None and _prints_differently(each)],
        _missing(ours, theirs),
        _missing(theirs, ours),
    )


def _figures(tables: Mapping[str, Table]) -> Iterator[tuple[Place, Figure]]:
    for name, table in tables.items():
        for labels, row in table.labelled_rows().items():
            for cell, column in list(zip(row, table.columns, strict=True))[table.n_labels :]:
                if amount(cell) is not None:
                    place = name, tuple(map(_in_notches, labels)), _in_notches(column.name)
                    yield place, Figure(cell, column)


def _in_notches(text: str) -> str:
    """A classic notch is one σ, so a report on classic lines up with one on another controller."""
    return re.sub(r"(?<=\d)σ$", "", text).replace("per σ", "per notch")


def _difference(place: Place, ours: Figure, theirs: Figure) -> Difference:
    table, labels, column = place
    a, b = (amount(figure.cell) or 0.0 for figure in (ours, theirs))
    first, second = (f.cell.se if isinstance(f.cell, Estimate) else None for f in (ours, theirs))
    se = None if first is None or second is None else hypot(first, second)
    change = shown(Estimate(b - a, se), Column(column, ours.column.digits, signed=True))
    texts = str(shown(*ours)), str(shown(theirs.cell, ours.column)), str(change)
    return Difference(table, ", ".join(labels), column, a, b, se, texts)


def _prints_differently(found: Difference) -> bool:
    first, second = (text.split()[0] for text in found.shown[:2])
    return first != second and abs(found.b - found.a) > ROUNDING


def _missing(present: Mapping[Place, Figure], other: Mapping[Place, Figure]) -> list[str]:
    """Each gap is named by the largest part that the other report lacks."""
    tables, rows = {place[0] for place in other}, {place[:2] for place in other}
    columns = {place[::2] for place in other}

    def named(table: str, labels: tuple[str, ...], column: str) -> str:
        if table not in tables:
            return table
        row = f"{table}: {', '.join(labels)}"
        if (table, labels) not in rows:
            return row
        return f"{row}, {column}" if (table, column) in columns else f"{table}: {column}"

    return list(dict.fromkeys(named(*place) for place in present if place not in other))
