"""People's judgements of which titles have more or less of some quality than another."""

import json
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

from engine.data.text import clean
from engine.errors import SteerError

SPELLINGS = {
    "attribute": ("soft_attribute", "attribute", "tag"),
    "reference": ("reference_title", "reference"),
    "less": ("less_than", "less"),
    "more": ("more_than", "more"),
    "same": ("about_as", "same"),
    "rater": ("rater_id", "rater"),
}
EXAMPLE = '["Up (2009)", "Alien (1979)"]'


@dataclass(frozen=True)
class Judgement:
    rater: str
    attribute: str
    reference: str
    less: tuple[str, ...]
    same: tuple[str, ...]
    more: tuple[str, ...]

    def pairs(self, with_same: bool) -> list[tuple[str, str]]:
        """Every (lower, higher) that follows from less < reference < more.

        `with_same` lets the titles judged about the same stand where the reference does.
        """
        middle = (self.reference, *self.same) if with_same else (self.reference,)
        groups = combinations((self.less, middle, self.more), 2)
        return [pair for lower, higher in groups for pair in product(lower, higher)]


def read_judgements(path: Path) -> list[Judgement]:
    from engine.data.tables.opening import table_reader

    if not path.is_file():
        raise SteerError(f"There is no file {path}.", "Give --judgements a table of judgements.")
    with table_reader() as reader:
        table = reader.open(path, SPELLINGS)
        at = {role: table.find(role) for role in SPELLINGS}
        needed = ("attribute", "reference", "less", "more")
        if missing := [SPELLINGS[role][0] for role in needed if at[role] is None]:
            raise SteerError(
                f"{path} is not a table of judgements: it lacks {', '.join(missing)}.",
                f"Its columns are {', '.join(names[0] for names in SPELLINGS.values())}.",
            )

        def titles(role: str, cell: str) -> tuple[str, ...]:
            if (found := _titles(cell)) is None:
                why, remedy = "is not a list of titles", f"Write it as {EXAMPLE}."
                raise table.fault(table.require(role), cell, why, remedy)
            return found

        judgements = [
            Judgement(
                rater.strip() or f"row {n}",
                clean(attribute).lower(),
                clean(reference),
                titles("less", less),
                titles("same", same),
                titles("more", more),
            )
            for n, (attribute, reference, less, more, same, rater) in enumerate(
                table.records(list(at.values()))
            )
        ]
    if not judgements:
        raise SteerError(f"{path} has no rows.", "Add one row for each judgement.")
    return judgements


def _titles(cell: str) -> tuple[str, ...] | None:
    try:
        titles = json.loads(cell.strip() or "[]")
    except (ValueError, RecursionError):
        return None
    if isinstance(titles, list) and all(isinstance(title, str) for title in titles):
        return tuple(map(clean, titles))
    return None
