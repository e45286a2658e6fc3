"""Turns a personal export into a persona: files → rows → records → matches → an account."""

from pathlib import Path

from engine.data.dataset import Catalogue
from engine.data.recipe import Recipe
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


def import_history(path: Path, catalogue: Catalogue, n_modelled: int, recipe: Recipe) -> Imported:
    """Accounts for every row of the export at `path`, and writes nothing."""
    export = read_export(path)
    kind = kind_of(catalogue, recipe)
    if export.kind and kind and export.kind != kind:
        raise SteerError(
            f"This {export.source} export lists {export.kind}s, "
            f"and “{recipe.name}” is a catalogue of {kind}s.",
            f"Import it with {_DATA_FOR[export.kind]}.",
        )

    matcher = Matcher(catalogue, n_modelled, export.kind or kind)
    answers = Answers(recipe, catalogue).load()

    def rows_for(record: Record) -> list[int]:
        if record.key not in answers:
            return matcher.candidates(record)
        return [catalogue.row_of[one] for one in filter(None, [answers[record.key]])]

    def match(record: Record, row: int) -> Matched:
        item_id, title = catalogue.ids[row], catalogue.titles[row]
        own_title = record.title or title
        return Matched(record.row, item_id, own_title, record.rating, title, row < n_modelled)

    def miss(record: Record, rows: list[int]) -> Unmatched:
        def search() -> list[str]:
            likely = dict.fromkeys([*rows, *matcher.near_misses(record)])
            return [catalogue.ids[row] for row in likely][:MOST_CANDIDATES]

        return Unmatched(record.row, record.title, bool(rows), record.label, record.key, search)

    wished = [*(record for record in export.records if record.skip in WISHED), *export.watchlist]
    imported = Imported(export, recipe.noun, kind, len(catalogue), watchlist_rows=len(wished))
    for record in wished:
        if len(rows := rows_for(record)) == 1:
            imported.watchlist.append(match(record, rows[0]))
    for record in export.records:
        rows = [] if record.skip else rows_for(record)
        left_out = LEFT_OUT if record.key in answers else ""
        if len(rows) == 1:
            imported.matched.append(match(record, rows[0]))
        elif reason := record.skip or record.other_medium or left_out:
            imported.skipped.append(Skipped(record.row, record.title, reason))
        else:
            imported.unmatched.append(miss(record, rows))

    # Any text can pass for a list of titles, so one that names nothing was probably not one.
    if export.kind is None and not imported.item_ids:
        raise SteerError(
            f"Nothing in {export.file_name} names a single {recipe.noun} of “{recipe.name}”.",
            "Write one title a line, as “Title (Year)” or “Title by Author”, or try other --data.",
        )
    return imported
