"""One thing that a person did, as a value. Keys, clicks and scripts all come down to these."""

from dataclasses import dataclass, replace
from typing import ClassVar

from steer_tui.session.state import State
from steer_tui.session.workspace import Workspace


class Command:
    """Each kind is a frozen dataclass. Those in this file are the session's own to carry out."""


class Change(Command):
    DELETES: ClassVar[bool] = False  # a file, so it is a step to undo even if the state stays

    def apply(self, workspace: Workspace, state: State) -> State:
        """Gives the new state, or raises SteerError and changes nothing."""
        raise NotImplementedError

    def undone(self, workspace: Workspace, state: State) -> None:
        """On the way to `state`, brings back a deleted file or a star. It never undoes a save."""

    def redone(self, workspace: Workspace, state: State) -> None:
        """The inverse of `undone`."""


@dataclass(frozen=True)
class Undo(Command):
    pass


@dataclass(frozen=True)
class Redo(Command):
    pass


@dataclass(frozen=True)
class SwitchData(Command):
    data: str


@dataclass(frozen=True)
class StartOver(Change):
    def apply(self, workspace: Workspace, state: State) -> State:
        first = workspace.first_state().asking(own_dials=state.query.own_dials)
        return replace(first, theme=state.theme, caption=state.caption)
