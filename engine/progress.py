"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Takes the step's name and the share of it that is done, if known. Raising cancels the work."""


def silent(step: str, done: float | None) -> None:
    """Progress for callers that show none."""


class Stopped(Exception):
    """Raised from a progress report, to end the work that made it."""
