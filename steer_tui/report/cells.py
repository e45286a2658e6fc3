"""How a report's numbers and settings read, in every renderer alike."""

from dataclasses import dataclass
from itertools import takewhile

from engine.experiments.estimate import Z_95, Estimate
from engine.experiments.parts import Cell, Column, Entry, Finding, Table
from engine.experiments.report import Report, Section
from steer_tui.wording import count

EMPTY = "–"
MOST_DIGITS = 9
CONVENTIONS = (
    "± is one standard error, and brackets hold a 95% interval. "
    f"{EMPTY} marks what could not be measured. Unknown tag scores stay out of every mean."
)
MARKS = {True: "✓", False: "!", None: "·"}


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
    if cell.se is None:
        return Shown(number(cell.mean))
    if column.interval:
        low, high = (number(cell.mean + sign * Z_95 * cell.se) for sign in (-1, 1))
        return Shown(number(cell.mean), f"[{low}, {high}]")
    return Shown(number(cell.mean), f"±{number(cell.se, signed=False)}")


def shown_rows(table: Table) -> list[list[Shown]]:
    return [list(map(shown, row, table.columns)) for row in table.rows]


def label_count(table: Table) -> int:
    """How many columns, from the left, say what a row is about."""
    texts = len(list(takewhile(lambda column: column.digits is None, table.columns)))
    return texts if 0 < texts < len(table.columns) else 1


def entry_score(entry: Entry) -> str:
    return f"{'~' if entry.estimated else ''}{entry.score:.2f}"


def findings_of(section: Section) -> list[Finding]:
    return [Finding(f"Skipped. {section.skipped}")] if section.skipped else section.findings


def heading(report: Report) -> str:
    return f"Steering report: {report.data}"


def facts(report: Report) -> dict[str, str]:
    setup = report.setup
    sizes = [count(setup.ratings, "rating"), count(setup.users, "user")]
    known = {
        "Data": ", ".join([*sizes, count(setup.items, setup.noun)]),
        "Scores": f"{count(setup.tags, 'tag')} ({setup.scores_from})",
        "Model": f"k = {setup.factors}, regularization {setup.regularization:g}, "
        f"seed {setup.model_seed} ({setup.trainer})",
        "Dials": ", ".join(setup.dials),
        "Run": f"seed {report.seed}, steer-tui {report.version}",
        "Credit": setup.credit,
    }
    return {label: text for label, text in known.items() if text}
