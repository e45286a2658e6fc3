"""Keeps unsaved edits when the explorer ends with no chance to ask about them."""

from dataclasses import replace
from itertools import count

from engine import Persona, SteerError
from steer_tui.session.session import Session

NAME_LETTERS = 14  # of the old name, so that the new one is short enough in any script


def rescue(session: Session) -> list[str]:
    """Saves each edited persona under a new name, and tells what became of it."""
    told = []
    for data, (persona, _) in session.unsaved() if session.connected else ():
        store = session.workspaces[data].model.library.personas
        copy = _renamed(persona, store.names())
        try:
            store.save(copy)
            told.append(f"Your edits to {persona.title} are kept as the persona “{copy.name}”.")
        except SteerError as error:
            told.append(f"Your edits to {persona.title} could not be kept. {error}")
    return told


def _renamed(persona: Persona, taken: list[str]) -> Persona:
    stem = "-".join(persona.name[:NAME_LETTERS].replace(":", " ").replace("=", " ").split())
    names = (f"{stem}-recovered{'' if n == 1 else f'-{n}'}" for n in count(1))
    name = next(name for name in names if name not in taken)
    about = "Edits that were not saved when the explorer ended."
    return replace(persona, name=name, title=f"{persona.title} (recovered)", about=about)
