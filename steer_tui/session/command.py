"""One thing that a person did, as a value. Keys, clicks and scripts all come down to these."""

from dataclasses import dataclass, replace
from typing import ClassVar

from steer_tui.session.state import State
from steer_tui.session.workspace import Workspace


@dataclass(frozen=True)
class Command:
    """Undo, redo and a switch of data are the session's own to carry out."""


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
class OnName(Change):
    name: str


@dataclass(frozen=True)
class OnTitle(Change):
    title: str  # loosely typed, or `id:ID`


@dataclass(frozen=True)
class OnText(Change):
    text: str


@dataclass(frozen=True)
class OnNumber(Change):
    number: int  # from 1, as on the screen


class Undo(Command):
    pass


class Redo(Command):
    pass


@dataclass(frozen=True)
class SwitchData(Command):
    data: str


class StartOver(Change):
    def apply(self, workspace: Workspace, state: State) -> State:
        first = workspace.first_state().asking(own_dials=state.query.own_dials)
        return replace(first, theme=state.theme, caption=state.caption)
