"""Flows that import a history, and settle by hand what it could not match."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine import Persona, SteerError
from steer_tui.explorer.dialogs import MOST_CHOICES, Choice, among
from steer_tui.explorer.flows.questions import confirm_overwrite, pick, prompt_path, slowly
from steer_tui.explorer.flows.saving import keep, name_to_save
from steer_tui.explorer.host import Dropped, Host
from steer_tui.session.persona_commands import KeepPersona, OpenPersona
from steer_tui.wording import count, title_of

if TYPE_CHECKING:
    from engine import Imported, Unmatched  # the readers of exports would slow every start

DONE, LEAVE_OUT = "done", "leave it out"


async def import_history(host: Host) -> None:
    def read(path: Path) -> tuple[Path, "Imported"]:
        imported = host.model.library.import_history(path)
        imported.persona("")  # refuses an export that gives no taste
        return path, imported

    note = "The path of an export from Letterboxd, Goodreads, IMDb or the like. Or drop it here."
    path, imported = await prompt_path(host, "Import your own history", note, read, slow=True)
    title, there = await name_to_save(host, "Save it as", " ".join(imported.summary()), "me")
    if there:
        await confirm_overwrite(host, f"a persona “{there.name}”")
    keep(host, imported.persona(title.lower(), replacing=there), there)
    host.workspace.last_import = path, title.lower()
    if missed := len(imported.unmatched):
        review = f"{host.keymap.label('review')} reviews the {count(missed, 'title')} not matched."
        host.tell(f"{host.state.notice} {review}")


async def review(host: Host) -> None:
    if host.workspace.last_import is None:
        again = host.keymap.label("import")
        raise SteerError(
            "There is no import to review.", f"{again} imports one, or the same again."
        )
    (path, name), library = host.workspace.last_import, host.model.library
    before = await slowly(host, lambda: library.import_history(path))
    open_rows = {miss.key: miss for miss in sorted(before.unmatched, key=lambda m: not m.ambiguous)}
    asked = len(open_rows)
    with suppress(Dropped):  # what was settled so far stands
        while open_rows and (key := await _which(host, open_rows)) != DONE:
            with suppress(Dropped):
                answer = await _what_it_is(host, open_rows[key])
                library.settle(key, None if answer == LEAVE_OUT else answer.removeprefix("id:"))
                del open_rows[key]
    if len(open_rows) == asked:
        host.tell("Every row was matched." * (not asked))
        return
    after = await slowly(host, lambda: library.import_history(path))
    if there := host.workspace.personas.on_disk(name):
        grown = _with_settled(there, before.persona(name), after.persona(name))
        unedited = host.state.query.persona == there
        if host.do(KeepPersona(grown, there)) and unedited:
            host.do(OpenPersona(name))
    host.tell(f"Settled {count(asked - len(open_rows), 'title')}. Later imports will remember.")


async def _which(host: Host, rows: dict[str, "Unmatched"]) -> str:
    choices = [
        Choice(key, miss.label, "several fit" if miss.ambiguous else "not found")
        for key, miss in rows.items()
    ]
    note = f"{count(len(rows), 'title')} of the import could not be matched. Pick one to settle it."
    return await pick(host, "Review the import", note, among([*choices, Choice(DONE, "Done")]))


async def _what_it_is(host: Host, miss: "Unmatched") -> str:
    model = host.model
    near = await slowly(
        host, lambda: (model.search("the first search builds indexes"), miss.candidates)[1]
    )

    def search(text: str) -> list[Choice]:
        ids = [found.id for found in model.search(text, MOST_CHOICES - 1)] if text else near
        found = [
            Choice(f"id:{i}", title_of(model, i), model.find(f"id:{i}").author or "") for i in ids
        ]
        return [*found, Choice(LEAVE_OUT, "None of these", "leave it out, and do not ask again")]

    return await pick(host, miss.label, "Which is it? Type to search the catalogue.", search)


def _with_settled(saved: Persona, before: Persona, after: Persona) -> Persona:
    """Only what the answers added, so that edits made since the import stay."""
    known = {*before.item_ids, *saved.item_ids}
    return replace(
        saved,
        history=(*saved.history, *(e for e in after.history if e.id not in known)),
        unwanted=(*saved.unwanted, *(e for e in after.unwanted if e.id not in known)),
        watchlist=tuple(dict.fromkeys([*saved.watchlist, *after.watchlist])),
    )
