"""The JSON files that a person keeps: each says which format it is in."""

import json
from pathlib import Path
from typing import Any

from engine.errors import SteerError

FORMAT = 1


def read_versioned(path: Path, newest: int = FORMAT) -> dict[str, Any]:
    """A stored JSON object, once it is known to be in a format that this release reads."""
    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
        newer = document["format"] > newest
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error
    if newer:
        raise SteerError(f"{path} was saved by a newer steer-tui.", "Upgrade to open it.")
    return document


def damaged(path: Path) -> SteerError:
    return SteerError(f"{path} cannot be read.", "It was left as it is: mend or remove it.")
