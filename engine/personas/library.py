"""What a person saved: personas and dials, one versioned JSON file each, apart from any cache."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar
from urllib.parse import quote, unquote

from engine.data.dataset import Dataset
from engine.data.recipe import Recipe
from engine.data.text import clean
from engine.errors import SteerError, unknown
from engine.folders import user_folder, write_text
from engine.model.examples import ExampleDial
from engine.personas.persona import NOBODY, Persona

FORMAT = 1
MAX_NAME_LENGTH = 40

Saved = TypeVar("Saved", Persona, ExampleDial)


def checked_persona_name(text: str, recipe: Recipe) -> str:
    name = _checked_name(text)
    if name in {NOBODY.name, *(persona.name.lower() for persona in recipe.personas)}:
        raise SteerError(f"“{name}” is a built-in persona.", "Choose another name.")
    return name


def checked_dial_name(text: str, dataset: Dataset) -> str:
    name = _checked_name(text)
    if name in dataset.tags.row_of:
        raise SteerError(
            f"“{name}” is a tag already.", f"Choose another name, such as “my {name}”."
        )
    return name


def _checked_name(text: str) -> str:
    """A name as it is stored and looked up: one line, in lower case."""
    name = clean(text).lower()
    if not name:
        raise SteerError("The name is empty.", "Type a name, such as “me”.")
    if len(name) > MAX_NAME_LENGTH or len(_file_name(name)) > 200:
        raise SteerError("That name is too long.", f"Use at most {MAX_NAME_LENGTH} letters.")
    if "=" in name or ":" in name:
        raise SteerError(f"The name “{name}” has “=” or “:” in it.", "Choose one without them.")
    return name


@dataclass(frozen=True)
class Shelf(Generic[Saved]):
    """The saved things of one kind for one catalogue."""

    kind: str
    recipe: Recipe
    parse: Callable[[dict[str, Any]], Saved]

    @property
    def folder(self) -> Path:
        return user_folder() / f"{self.kind}s" / _file_name(self.recipe.id_space)

    def path(self, name: str) -> Path:
        return self.folder / f"{_file_name(name)}.json"

    def names(self) -> list[str]:
        return sorted(unquote(path.stem) for path in self.folder.glob("*.json"))

    def load(self, name: str) -> Saved:
        if name not in self.names():
            raise unknown(self.kind, name, self.names())
        path = self.path(name)
        try:
            return self.parse({**read_versioned(path), "name": name})
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(path) from error

    def load_all(self) -> tuple[list[Saved], list[SteerError]]:
        """All that opens, and the reasons for the rest: one bad file must not hide the others."""
        opened, failures = [], []
        for name in self.names():
            try:
                opened.append(self.load(name))
            except SteerError as error:
                failures.append(error)
        return opened, failures

    def save(self, saved: Saved, *, overwrite: bool = False) -> None:
        if not overwrite and self.path(saved.name).exists():
            raise SteerError(
                f"There is a {self.kind} “{saved.name}” already.",
                "Choose another name, or ask to overwrite it.",
            )
        document = {"format": FORMAT, "data": self.recipe.spec, **asdict(saved)}
        write_text(self.path(saved.name), json.dumps(document, ensure_ascii=False, indent=1))

    def delete(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)


def saved_personas(recipe: Recipe) -> Shelf[Persona]:
    return Shelf("persona", recipe, Persona.parse)


def saved_dials(recipe: Recipe) -> Shelf[ExampleDial]:
    return Shelf("dial", recipe, _dial)


def data_of_persona(name: str) -> str | None:
    """The --data with which a persona of this name was last saved, if one was."""
    paths = (user_folder() / "personas").glob(
        f"*/{_file_name(clean(name).lower()[:MAX_NAME_LENGTH])}.json"
    )
    newest = max(paths, key=lambda path: path.stat().st_mtime, default=None)
    return read_versioned(newest).get("data") if newest else None


def read_versioned(path: Path) -> dict[str, Any]:
    """A stored JSON object, once it is known to be in a format that this release reads."""
    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
        newer = document["format"] > FORMAT
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise _damaged(path) from error
    if newer:
        raise SteerError(f"{path} was saved by a newer steer-tui.", "Upgrade to open it.")
    return document


def _file_name(name: str) -> str:
    return quote(name, safe="").replace(".", "%2E")


def _damaged(path: Path) -> SteerError:
    return SteerError(f"{path} cannot be read.", "It was left as it is: mend or remove it.")


def _dial(document: dict[str, Any]) -> ExampleDial:
    like, unlike = (tuple(map(str, document[key])) for key in ("like", "unlike"))
    return ExampleDial(clean(document["name"]), like, unlike)
