"""Remembers what `steer-tui build` was asked for, until the next `build` of that data in that home.

It decides the model, so it is kept with the user's own files, where clearing the cache leaves it.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from engine.cache.store import Store, digest
from engine.data.recipe import Recipe
from engine.errors import SteerError
from engine.folders import user_folder, write_text
from engine.model.options import BuildOptions
from engine.personas.store import has_moved
from engine.versioned import FORMAT, damaged, read_versioned

FIRST_RELEASE_STAGE = "wishes"  # it kept the options in the cache


def chosen_options(recipe: Recipe, home: Path) -> BuildOptions:
    if path := _file_of(recipe, home):
        try:
            return BuildOptions(**read_versioned(path)["options"])
        except (KeyError, TypeError) as error:
            raise damaged(path) from error
    cached = Store(home).read(FIRST_RELEASE_STAGE, _identity(recipe))
    return BuildOptions(**cached.facts) if cached else BuildOptions()


def remember_options(recipe: Recipe, home: Path, options: BuildOptions) -> None:
    path, earlier = _path(recipe, home), _file_of(recipe, home)
    if options != BuildOptions():
        document = {"format": FORMAT, "data": recipe.spec, "options": asdict(options)}
        text = json.dumps(document | {"signature": _signature(recipe, home)}, indent=1)
        if earlier != path or path.read_text("utf-8", "replace") != text:
            write_text(path, text)
    if earlier and (earlier != path or options == BuildOptions()):
        earlier.unlink(missing_ok=True)
    if (cached := Store(home).path(FIRST_RELEASE_STAGE, _identity(recipe))).exists():
        cached.unlink(missing_ok=True)


def _file_of(recipe: Recipe, home: Path) -> Path | None:
    """This data's own; or else that of the same tables, in a folder that is gone."""
    if (own := _path(recipe, home)).exists():
        return own
    for path in sorted(own.parent.glob("*.json")):
        try:
            document = read_versioned(path)
        except SteerError:  # it is named when its own data is opened
            continue
        if has_moved(document) and document.get("signature") == _signature(recipe, home):
            return path
    return None


def _path(recipe: Recipe, home: Path) -> Path:
    return user_folder() / "builds" / f"{digest(str(home), _identity(recipe))}.json"


def _identity(recipe: Recipe) -> list[Any]:
    """Editing a recipe's own settings ends the options that overrode the old ones."""
    outside = [asdict(recipe.embeddings)] if recipe.embeddings else []
    return [recipe.spec, recipe.factors, recipe.regularization, *outside]


def _signature(recipe: Recipe, home: Path) -> str:
    """What stays the same when the data's folder is moved."""
    tables = [recipe.path / name for name in recipe.files.values()]
    sizes = sorted(path.stat().st_size for path in (recipe.path, *tables) if path.is_file())
    return digest(str(home), sizes, recipe.factors, recipe.regularization)
