"""Turns a personal export into a persona: files → rows → records → matches → an account."""

from pathlib import Path

from engine.data.dataset import Catalogue
from engine.data.recipe import Recipe
from engine.errors import SteerError
from engine.personas.imports.files import read_export
from engine.personas.imports.matching import Matcher, kind_of
from engine.personas.imports.outcome import Imported, Matched, Skipped, Unmatched

__all__ = ["Imported", "Matched", "Skipped", "Unmatched", "import_history"]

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
    imported = Imported(export, recipe.noun, kind, len(catalogue))
    for record in export.records:
        rows = [] if record.skip else matcher.candidates(record)
        if len(rows) == 1:
            item_id, modelled = catalogue.ids[rows[0]], rows[0] < n_modelled
            title = catalogue.titles[rows[0]]
            imported.matched.append(
                Matched(record.row, item_id, record.title or title, record.rating, title, modelled)
            )
        elif reason := record.skip or record.other_medium:
            imported.skipped.append(Skipped(record.row, record.title, reason))
        else:
            imported.unmatched.append(Unmatched(record.row, record.title, ambiguous=bool(rows)))

    # Any text can pass for a list of titles, so one that names nothing was probably not one.
    if export.kind is None and not imported.matched:
        raise SteerError(
            f"Nothing in {export.file_name} names a single {recipe.noun} of “{recipe.name}”.",
            "Write one title a line, as “Title (Year)” or “Title by Author”, or try other --data.",
        )
    return imported
