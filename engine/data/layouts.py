"""Recognises a folder or zip by its contents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from engine.data.archive import member_names, open_member
from engine.data.text import squeezed
from engine.errors import SteerError, unknown

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".json", ".jsonl", ".ndjson", ".parquet")


@dataclass(frozen=True)
class Layout:
    source: str  # which reader takes its items
    recipes: tuple[str, ...]  # the built-in recipes that it starts from, the most general first
    required: Mapping[str, tuple[str, ...]]  # for each kind of table, the names that it may have
    optional: Mapping[str, tuple[str, ...]]
    marks: tuple[str, ...] = ()  # the items file begins with one of these, squeezed


def _movielens(recipes: tuple[str, ...], **tags: tuple[str, ...]) -> Layout:
    required = {"ratings": ("ratings",), "items": ("movies",), **tags}
    marks = ("movieidtitlegenres", "::")
    optional = {
        "links": ("links",),
        **({"cards": ("cards",)} if "moods" in tags.get("tags", ()) else {}),
    }
    return Layout("movielens", ("film", *recipes), required, optional, marks)


_RATINGS = ("ratings", "rating", "interactions", "reviews", "events")
_ITEMS = ("items", "item", "movies", "films", "books", "products", "catalogue", "catalog", "titles")
_TAGS = ("tags", "tag", "item_tags", "tag_scores", "movie_tags", "book_tags", "moods")

OWN = Layout("own", (), {"ratings": _RATINGS, "items": _ITEMS}, {"tags": _TAGS})
LAYOUTS = (  # the most particular first
    Layout(
        "book-genome",
        ("book", "book-genome"),
        {"ratings": ("ratings",), "items": ("metadata",), "tags": ("glmer",)},
        {},
    ),
    Layout(
        "goodbooks",
        ("book", "goodbooks"),
        {
            "ratings": ("ratings",),
            "items": ("books",),
            "tags": ("book_tags",),
            "tag_names": ("tags",),
        },
        {},
        ("goodreadsbookid",),
    ),
    _movielens(("movielens-genome",), tags=("genome-scores",), tag_names=("genome-tags",)),
    _movielens(("movielens-moods",), tags=("moods",)),
    _movielens(("movielens-tags",), tags=("tags",)),
    _movielens(("movielens-tags", "movielens-genres")),
    OWN,
)
SOURCES = tuple(dict.fromkeys(layout.source for layout in LAYOUTS))


def recognise(
    path: Path, source: str | None, named: Mapping[str, str]
) -> tuple[Layout, dict[str, str]]:
    """The layout of `path`, and its tables by kind. A recipe's `source` and `named` files rule."""
    members = member_names(path)
    for name in named.values():
        if name and name not in members:
            raise unknown(f"file in {path} called", name, members)
    tables = list(filter(is_table, members))
    if "items" in named:
        source = source or OWN.source  # the other layouts are known by that file's name
    for layout in LAYOUTS:
        if source not in (None, layout.source):
            continue
        found = {
            kind: [named[kind]] if kind in named else _candidates(tables, stems)
            for kind, stems in {**layout.required, **layout.optional}.items()
        }
        missing = [kind for kind in layout.required if not any(found[kind])]
        if not missing and (source or _marked(path, found["items"][0], layout.marks)):
            files = {kind: _only(path, kind, names) for kind, names in found.items() if names}
            return layout, {kind: name for kind, name in {**files, **named}.items() if name}
    raise SteerError(
        f"{path} has no {' and no '.join(missing)} table.",
        "A data folder holds ratings.csv (user, item, rating), items.csv (id, title) and tags.csv "
        "(item, tag, score). For other names, run steer-tui init FOLDER and fill in [files].",
    )


def is_table(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES)


def _candidates(tables: Sequence[str], stems: Sequence[str]) -> list[str]:
    """The least deep files with the likeliest of these names."""
    rank = {squeezed(stem): place for place, stem in enumerate(stems)}
    places = {
        name: (name.count("/"), rank[stem])
        for name in tables
        if (stem := squeezed(PurePosixPath(name.lower().removesuffix(".gz")).stem)) in rank
    }
    return [name for name, place in places.items() if place == min(places.values())]


def _only(path: Path, kind: str, names: list[str]) -> str:
    if len(names) > 1:
        raise SteerError(
            f"{path} has more than one {kind} table: {', '.join(names[:4])}.",
            "Give the folder of one data set, remove the others, or choose in a recipe's [files].",
        )
    return names[0]


def _marked(path: Path, items: str, marks: Sequence[str]) -> bool:
    """Anyone may call a file movies.csv; its header tells whose it is."""
    if not marks:
        return True
    if items.endswith(".parquet"):
        return False
    with open_member(path, items) as stream:
        start = stream.read(300).decode("ascii", "ignore")
    return any(mark in start or mark in squeezed(start) for mark in marks)
