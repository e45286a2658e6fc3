"""Commands that change what is looked at, and leave the list as it is."""

from dataclasses import dataclass, replace
from typing import ClassVar

from engine.data.text import clean
from engine.errors import unknown
from steer_tui.session.command import Change, Command, OnName, OnNumber, OnTitle
from steer_tui.session.command_line import command_line
from steer_tui.session.state import MOST_RANK, State
from steer_tui.session.workspace import Workspace
from steer_tui.themes import THEMES


@dataclass(frozen=True)
class Show(Change):
    view: str

    def apply(self, workspace: Workspace, state: State) -> State:
        return state.showing(self.view)


class ViewRules:
    """The part of a view that a session needs, and that takes no screen."""

    NAME: ClassVar[str]  # in `show NAME`
    OPENS_BY_NAME: ClassVar[bool] = True  # False: a command of its own says what it is about
    MARKS_TITLE: ClassVar[bool] = False  # it is about the chosen title, wherever the keys are
    ANYWHERE: ClassVar[tuple[str, ...]] = ()  # its actions for which the palette opens it

    @classmethod
    def settled(cls, workspace: Workspace, before: State, after: State, change: Change) -> State:
        """The view's last word on a change that ends in it, such as where its cursor goes."""
        return replace(after, in_list=False) if after.view != before.view else after

    @classmethod
    def reopening(cls, state: State) -> list[Command]:
        """The commands that bring it back as it is in `state`."""
        return [Show(cls.NAME)]

    @classmethod
    def refocusing(cls, state: State) -> Command:
        """The command that takes the keys back from the list."""
        return GoToLine(state.line + 1)


class ComparePersona(OnName):
    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state.showing("compare"), rival=workspace.persona(self.name))


class CompareSteering(OnName):
    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state.showing("compare"), rival=self.name)


class AskWhyNot(OnTitle):
    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state.showing("why-not"), sought=workspace.model.find(self.title).id)


class ShowCard(AskWhyNot):
    """Of any title, listed or not."""

    def apply(self, workspace: Workspace, state: State) -> State:
        return super().apply(workspace, state).showing("about")


class Select(OnNumber):
    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state, rank=min(max(self.number, 1), MOST_RANK), in_list=True)


class GoToLine(OnNumber):
    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state, line=max(self.number - 1, 0), in_list=False)


class GoToPage(OnNumber):
    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state.showing("report"), page=max(self.number - 1, 0))


class Copied(Change):
    """The app does the copying, and the saving below: a script only ever shows the notice."""

    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state, notice=f"Copied: {command_line(workspace, state)}")


@dataclass(frozen=True)
class ListSaved(Change):
    path: str

    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state, notice=f"Saved the list to {clean(self.path)}.")


class SetTheme(OnName):
    def apply(self, workspace: Workspace, state: State) -> State:
        if self.name not in THEMES:
            raise unknown("theme", self.name, THEMES)
        return replace(state, theme=self.name)


@dataclass(frozen=True)
class Caption(Change):
    text: str = ""

    def apply(self, workspace: Workspace, state: State) -> State:
        return replace(state, caption=clean(self.text))
