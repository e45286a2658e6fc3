"""How many rows an import misses, and how many it gives to another item. No row has an id.

python -m benchmarks.matching --films FOLDER --small FOLDER --books FOLDER

--films is MovieLens latest, --small ml-latest-small and --books goodbooks. The rules were tuned on
the rows with even ids, so those with odd ids are graded.
"""

import argparse
import csv
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path

from engine.cache.build import open_dataset
from engine.data.dataset import Catalogue
from engine.data.locate import locate
from engine.data.recipe import Recipe
from engine.folders import home_folder
from engine.personas.imports import import_history
from engine.personas.titles import bare, split_year

Opened = tuple[Catalogue, int, Recipe]
Line = Callable[[Catalogue, int], Sequence[object]]
LETTERBOXD = ["Name", "Year", "Letterboxd URI"]
GOODREADS = ["Title", "Author", "Original Publication Year", "Exclusive Shelf"]


def film(catalogue: Catalogue, row: int) -> Sequence[object]:
    return split_year(catalogue.titles[row])[0], catalogue.years[row], "link"


def book(catalogue: Catalogue, row: int) -> Sequence[object]:
    return catalogue.titles[row], catalogue.author(row), catalogue.years[row], "read"


def bare_book(catalogue: Catalogue, row: int) -> Sequence[object]:
    return bare(catalogue.titles[row]), catalogue.author(row), "", "read"


def opened(data: str) -> Opened:
    recipe = locate(data, home_folder())
    dataset = open_dataset(recipe, home_folder())
    return dataset.catalogue, dataset.n_items, recipe


def every_second(whole: Opened) -> Opened:
    """Ids 0 and 1 of every 4, so that tuned and graded rows are both half present."""
    catalogue, _, recipe = whole
    rows = [row for row, item_id in enumerate(catalogue.ids) if int(item_id) % 4 < 2]
    names = [field.name for field in fields(catalogue) if field.name != "facts"]
    half = replace(catalogue, **{n: [getattr(catalogue, n)[row] for row in rows] for n in names})
    return half, len(rows), recipe


def wrongly_matched(
    source: Catalogue, rows: list[int], target: Opened, line: Line
) -> tuple[int, list[str]]:
    """How many rows were given their own id, and those that were given another."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            header = LETTERBOXD if line is film else GOODREADS
            csv.writer(file).writerows([header, *(line(source, row) for row in rows)])
        matched = import_history(path, *target).matched
    wrong = [
        f"{source.titles[rows[match.row - 1]]} → {match.catalogue_title}"
        for match in matched
        if match.id != source.ids[rows[match.row - 1]]
    ]
    return len(matched) - len(wrong), wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("--films", "--small", "--books"):
        parser.add_argument(name, required=True)
    parser.add_argument("--tuning", action="store_true", help="list the mistakes on even ids")
    options = parser.parse_args()
    films, books = opened(options.films), opened(options.books)
    for name, source, target, line in (
        ("films into ml-latest-small", films[0], opened(options.small), film),
        ("books into half of them", books[0], every_second(books), book),
        ("without series or year", books[0], every_second(books), bare_book),
    ):
        rows = [row for row, one in enumerate(source.ids) if int(one) % 2 != options.tuning]
        present = [row for row in rows if source.ids[row] in target[0].row_of]
        absent = [row for row in rows if source.ids[row] not in target[0].row_of]
        # In two files, so that no namesake is saved by the true title being there too.
        right, swapped = wrongly_matched(source, present, target, line)
        _, invented = wrongly_matched(source, absent, target, line)
        print(
            f"{name}: found {right:,} of {len(present):,} present, {len(swapped)} wrong; "
            f"matched {len(invented)} of {len(absent):,} absent"
        )
        for mistake in swapped + invented if options.tuning else ():
            print("   ", mistake)


if __name__ == "__main__":
    main()
