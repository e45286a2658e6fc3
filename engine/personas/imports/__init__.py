"""Turns a personal export into a persona: files → rows → records → matches → an account."""

from pathlib import Path

from engine.data.dataset import Catalogue
from engine.data.recipe import Recipe
from engine.data.text import checked_encoding
from engine.errors import SteerError
from engine.personas.imports.answers import Answers
from engine.personas.imports.files import read_export
from engine.personas.imports.matching import Matcher, kind_of
from engine.personas.imports.outcome import Imported, Matched, Skipped, Unmatched
from engine.personas.imports.record import WISHED, Record

__all__ = ["Imported", "Matched", "Skipped", "Unmatched", "import_history"]

MOST_CANDIDATES = 8
LEFT_OUT = "left out by hand"
_DATA_FOR = {"book": "--data goodbooks", "film": "--data films or --data ml-latest"}


def import_history(
    path: Path,
    catalogue: Catalogue,
    n_modelled: int,
    recipe: Recipe,
    encoding: str | None = None,
    profile: str | None = None,
) -> Imported:
    """Accounts for every row of the export at `path`, and writes nothing."""
    export = read_export(path, encoding and checked_encoding(encoding), profile)
    kind = kind_of(catalogue, recipe)
    if export.kind and kind and export.kind != kind:
        raise SteerError(
            f"This {export.source} export lists {export.kind}s, "
            f"and “{recipe.name}” is a catalogue of {kind}s.",
            f"Import it with {_DATA_FOR[export.kind]}.",
        )
    if profile is not None and not export.profiles:
        raise SteerError(f"{export.file_name} names no profiles.", "Import it without one.")

    matcher = Matcher(catalogue, n_modelled, export.kind or kind)
    answers = Answers(recipe, catalogue).load()
    wished = [*(record for record in export.records if record.skip in WISHED), *export.watchlist]
    sought = [*(record for record in export.records if not record.skip), *wished]
    found = dict(zip(sought, matcher.match(sought), strict=True))
    for record in sought if answers else ():
        if record.key in answers:
            found[record] = [catalogue.row_of[one] for one in [answers[record.key]] if one]

    def match(record: Record) -> Matched:
        row = found[record][0]
        item_id, title = catalogue.ids[row], catalogue.titles[row]
        own_title = record.title or title
        return Matched(record.row, item_id, own_title, record.rating, title, row < n_modelled)

    def miss(record: Record) -> Unmatched:
        def search() -> list[str]:
            likely = dict.fromkeys([*rows, *matcher.near_misses(record)])
            return [catalogue.ids[row] for row in likely][:MOST_CANDIDATES]

        rows = found[record]
        return Unmatched(record.row, record.title, bool(rows), record.label, record.key, search)

    watchlist = [match(record) for record in wished if len(found[record]) == 1]
    imported = Imported(
        export, recipe.noun, kind, len(catalogue), watchlist=watchlist, watchlist_rows=len(wished)
    )
    for record in export.records:
        if record.skip:
            imported.skipped.append(Skipped(record.row, record.title, record.skip))
        elif len(found[record]) == 1:
            imported.matched.append(match(record))
        elif record.key in answers:
            imported.skipped.append(Skipped(record.row, record.title, LEFT_OUT))
        elif not found[record] and (reason := record.other_medium or record.if_absent):
            imported.skipped.append(Skipped(record.row, record.title, reason))
        else:
            imported.unmatched.append(miss(record))

    # Any text can pass for a list of titles, so one that names nothing was probably not one.
    doubtful = any(miss.ambiguous for miss in imported.unmatched)
    if export.kind is None and not imported.item_ids and not doubtful:
        code_page = export.files[0].encoding
        raise SteerError(
            f"Nothing in {export.file_name} names a single {recipe.noun} of “{recipe.name}”.",
            "Write one title a line, as “Title (Year)” or “Title by Author”, or try other --data."
            + (f" It was read as {code_page}; --encoding names another." if code_page else ""),
        )
    return imported
