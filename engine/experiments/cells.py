"""A table's columns and cells, and how a number reads in every output alike."""

from dataclasses import dataclass

from engine.experiments.estimate import Z_95, Estimate, Spread

EMPTY = "–"
MOST_DIGITS = 9

Cell = Spread | Estimate | float | str | None


@dataclass(frozen=True)
class Column:
    name: str
    digits: int | None = None  # None: the column holds text
    signed: bool = False
    interval: bool = False  # show the 95% interval in place of the standard error


@dataclass(frozen=True)
class Shown:
    value: str
    error: str = ""  # renderers set it in a quieter type

    def __str__(self) -> str:
        return f"{self.value} {self.error}".strip()


def shown(cell: Cell, column: Column) -> Shown:
    if cell is None or isinstance(cell, str):
        return Shown(EMPTY if cell is None else cell)
    digits = min(max(column.digits or 0, 0), MOST_DIGITS)

    def number(value: float, signed: bool = column.signed) -> str:
        return f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")

    if not isinstance(cell, Estimate):
        return Shown(number(cell))
    if isinstance(cell, Spread):
        return Shown(number(cell.mean), f"(sd {number(cell.sd, signed=False)})")
    if cell.se is None:
        return Shown(number(cell.mean))
    if column.interval:
        low, high = (number(cell.mean + sign * Z_95 * cell.se) for sign in (-1, 1))
        return Shown(number(cell.mean), f"[{low}, {high}]")
    return Shown(number(cell.mean), f"±{number(cell.se, signed=False)}")


def amount(cell: Cell) -> float | None:
    """A cell's number, without its error; None for text or an empty cell."""
    if isinstance(cell, Estimate):
        return cell.mean
    return None if isinstance(cell, str) else cell
