import csv

import pytest

import engine
from tests import planted

NEW_STOCK = range(planted.ITEMS, planted.ITEMS + 60)
BOOKS = {
    40: "Dawn (Saga, #1)",
    41: "Noon (Saga, #2)",
    42: "Dusk (Saga, #3)",
    43: "A Short Lunch (Saga, #1.5)",
    44: "The Whole Saga (Saga, #1-3)",
    50: "The Lot",
    51: "the lot",
}


def rewrite(path, change):
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(change(rows))


@pytest.fixture(scope="session")
def store(tmp_path_factory, home):
    """The planted shop, with a series, further columns, and new stock that copies old tags."""
    folder = planted.write(tmp_path_factory.mktemp("store") / "store")

    def items(rows):
        old = [(int(n), title, author) for n, title, author in rows[1:]]
        new = [(n, f"New {n}", f"Newcomer {n}") for n in NEW_STOCK]
        yield "id", "title", "author", "Price", "Running time", "in_stock", "Added"
        for n, title, author in [*old, *new, (999, "Untagged", "")]:
            author = "Ann Émile" if n in BOOKS else author
            further = "" if n % 10 == 0 else f"{n % 20},50", f"{1 + n % 2}h {n % 60}m"
            added = f"2024-{n % 12 + 1:02}-15"
            yield n, BOOKS.get(n, title), author, *further, "Yes" if n % 3 else "no", added

    def tags(rows):
        copied = [(int(n) + planted.ITEMS - 100, tag, score) for n, tag, score in rows[1:]]
        return rows + [row for row in copied if row[0] in NEW_STOCK]

    rewrite(folder / "items.csv", items)
    rewrite(folder / "tags.csv", tags)
    return engine.load(folder, home=home)
