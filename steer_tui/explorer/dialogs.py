"""The dialogs: type an answer, or search and pick."""

import asyncio
from collections.abc import Callable, Sequence
from os.path import commonprefix
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from engine import SteerError
from engine.data.text import clean
from steer_tui.explorer.paths import completions

MOST_NAMES = 12
MOST_CHOICES = 40  # a long list is slow to refill at every keystroke

Answer = TypeVar("Answer")


class Choice(NamedTuple):
    value: str
    label: str
    detail: str = ""


Source = Callable[[str], Sequence[Choice]]


def among(choices: Sequence[Choice]) -> Source:
    """Searches a fixed list: labels that start with the text, then any that have its words."""

    def search(text: str) -> list[Choice]:
        text = text.lower()
        found = [
            c for c in choices if all(w in f"{c.label} {c.value}".lower() for w in text.split())
        ]
        return sorted(
            found, key=lambda c: (c.label.lower() != text, not c.label.lower().startswith(text))
        )

    return search


class Dialog(ModalScreen[Answer | None]):
    """Dismissed with None by escape."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("ctrl+c", "app.quit"),
    ]
    KEYS = ""

    def __init__(self, title: str, note: str = "", value: str = "") -> None:
        super().__init__(name=title)
        self._heading, self._note, self._value = title, note, value
        self.when_ready: Callable[[], None] = lambda: None  # for keys: on opening, or staying open

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title, box.border_subtitle = Content(self._heading), Content(self.KEYS)
            yield Static(Content(self._note), id="note")
            yield Input(self._value, max_length=1_000)
            yield from self.extras()

    def extras(self) -> ComposeResult:
        return ()

    def on_descendant_focus(self) -> None:
        self.when_ready()

    def say(self, text: str, *, error: bool = False) -> None:
        note = self.query_one("#note", Static)
        note.update(Content(clean(text)))
        note.set_class(error, "-error")


class Prompt(Dialog[Answer]):
    """Stays open, with the reason, for as long as `accept` raises SteerError."""

    KEYS = "enter accepts · esc cancels"

    def __init__(
        self, title: str, note: str, accept: Callable[[str], Answer], value: str, *, slow: bool
    ) -> None:
        super().__init__(title, note, value)
        self._accept, self._slow = accept, slow

    def submitted(self, typed: str) -> str:
        return typed

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        text = self.submitted(event.value.strip())
        try:
            if self._slow:
                self.say("Reading…")
                answer = await asyncio.to_thread(self._accept, text)
            else:
                answer = self._accept(text)
        except SteerError as error:
            self.say(str(error), error=True)
            self.when_ready()
        else:
            if self.is_active:
                self.dismiss(answer)


class PathPrompt(Prompt[Answer]):
    KEYS = "tab completes · enter accepts · esc cancels"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete")]

    def action_complete(self) -> None:
        """As a shell does: as far as the names agree, and then it lists them."""
        field = self.query_one(Input)
        found = completions(field.value)
        field.value = commonprefix(found) or field.value  # noqa: RUF071 (by letters, as meant)
        field.action_end()
        names = "  ".join(Path(path).name for path in found[:MOST_NAMES])
        self.say(names + " …" * (len(found) > MOST_NAMES) if found[1:] else self._note)


class Picker(Dialog[list[Choice]]):
    """Picks one choice; or, with `several`, collects them until enter on an empty search."""

    KEYS = "↑↓ choose · enter picks · esc cancels"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("tab", "complete"),
    ]

    def __init__(self, title: str, note: str, source: Source, *, several: bool = False) -> None:
        super().__init__(title, note)
        self._source, self._several = source, several
        self._shown: Sequence[Choice] = ()
        self._searched: str | None = None
        self._picked: list[Choice] = []

    def extras(self) -> ComposeResult:
        options = OptionList()
        options.can_focus = False
        yield options

    def on_mount(self) -> None:
        self._search()

    def on_input_changed(self) -> None:
        self._search()

    def on_input_submitted(self) -> None:
        self._search()  # enter can overtake the last change
        highlighted = self.query_one(OptionList).highlighted
        if highlighted is not None and self._shown:
            self._pick(self._shown[highlighted])
        if self.is_active:
            self.when_ready()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._shown):
            self._pick(self._shown[event.option_index])

    def action_move(self, by: int) -> None:
        options = self.query_one(OptionList)
        if self._shown:
            options.highlighted = ((options.highlighted or 0) + by) % len(self._shown)

    def action_complete(self) -> None:
        self._search()
        field, at = self.query_one(Input), self.query_one(OptionList).highlighted or 0
        further = [c.label for c in self._shown[at:] if c.label != field.value]
        field.value = further[0] if further else field.value
        field.action_end()

    def _search(self) -> None:
        text = clean(self.query_one(Input).value)
        if text == self._searched:
            return
        self._searched = text
        if self._picked and not text:
            done = Choice("", f"Done, with {len(self._picked)}", "or type to add another")
            self._shown = [
                done,
                *(choice._replace(detail="enter takes it out") for choice in self._picked),
            ]
        else:
            try:
                self._shown = self._source(text)[:MOST_CHOICES]
                self.say(self._note)
            except SteerError as error:
                self._shown = ()
                self.say(str(error), error=True)
        rows = [Content.assemble(c.label, (f"  {c.detail}", "dim")) for c in self._shown]
        options = self.query_one(OptionList).set_options(
            rows or [Content.styled("Nothing matches.", "dim")]
        )
        options.highlighted = 0 if rows else None

    def _pick(self, choice: Choice) -> None:
        if not self.is_active:
            return
        if not self._several or not choice.value:
            self.dismiss(self._picked or [choice])
            return
        others = [picked for picked in self._picked if picked.value != choice.value]
        taking_out = len(others) < len(self._picked) and not self._searched
        self._picked = others if taking_out else [*others, choice]
        self._searched = None
        self.query_one(Input).value = ""
        self._search()
