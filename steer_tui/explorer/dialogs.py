"""The dialogs: type an answer, or search and pick."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from os.path import commonprefix
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from textual import events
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
BETWEEN_KEYS = " · "
SETTLING = 0.08  # seconds without a key before slow work on what is typed
MOST_CHOICES = 40  # a long list is slow to refill at every keystroke
TYPING, ANSWERING = "typing", "answering"  # groups of workers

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

    DEFAULT_CSS = """
    Dialog {
        align: center top;
        background: $background 70%;

        #box {
            width: 76;
            max-width: 100%;
            height: auto;
            max-height: 90%;
            margin-top: 2;
            padding: 0 1;
            background: $surface;
            border: round $primary;
            border-title-style: bold;
            border-subtitle-color: $foreground 66%;
        }
        #note { color: $foreground 66%; max-height: 14; }
        #note.-error { color: $error; }
        Input, Input:focus {
            height: 1;
            margin: 1 0;
            padding: 0 1;
            border: none;
            background: $panel;
        }
        OptionList, OptionList:focus {
            height: auto;
            max-height: 12;
            padding: 0;
            border: none;
            background: $surface;
            scrollbar-size-vertical: 1;
            text-wrap: nowrap;
            text-overflow: ellipsis;
        }
        OptionList > .option-list--option { padding: 0 1; }
        OptionList > .option-list--option-highlighted {
            color: $background;
            background: $primary;
            text-style: bold;
        }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("ctrl+c", "app.quit"),
    ]
    KEYS: ClassVar[dict[str, str]] = {}  # what the border says, and the action that a click takes

    def __init__(self, title: str, note: str = "", value: str = "") -> None:
        super().__init__(name=title)
        self._heading, self._note, self._value = title, note, value
        self.when_ready: Callable[[], None] = lambda: None  # for keys: on opening, or staying open

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Content(self._heading)
            box.border_subtitle = Content(BETWEEN_KEYS.join(self._keys))
            yield Static(Content(self._note), id="note")
            yield Input(self._value, max_length=1_000)
            yield from self.extras()

    def extras(self) -> ComposeResult:
        return ()

    def on_descendant_focus(self) -> None:
        self.when_ready()

    @property
    def is_open(self) -> bool:
        """Slow work may end after it has closed."""
        return self in self.app.screen_stack

    @property
    def _keys(self) -> dict[str, str]:
        return {**self.KEYS, "esc cancels": "dismiss"}

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        """Outside the box it cancels. On a key that the border names, it takes that key."""
        if not self.is_active:
            return
        box = self.query_one("#box").region
        if not box.contains(*event.screen_offset):
            self.dismiss()
        elif event.screen_y == box.bottom - 1:
            end = box.right - len(" ─╯")
            for label, action in reversed(self._keys.items()):
                if end - len(label) <= event.screen_x < end:
                    await self.run_action(action)
                end -= len(BETWEEN_KEYS + label)

    async def action_accept(self) -> None:
        await self.query_one(Input).action_submit()

    def say(self, text: str, *, error: bool = False) -> None:
        for note in self.query("#note").results(Static):
            note.update(Content(clean(text)))
            note.set_class(error, "-error")


class Prompt(Dialog[Answer]):
    """Stays open, with the reason, for as long as `accept` raises SteerError."""

    KEYS: ClassVar = {"enter accepts": "accept"}

    def __init__(
        self, title: str, note: str, accept: Callable[[str], Answer], value: str, *, slow: bool
    ) -> None:
        super().__init__(title, note, value)
        self._accept, self._slow = accept, slow
        self._refused: str | None = None

    def submitted(self, typed: str) -> str:
        return typed

    def on_input_submitted(self, event: Input.Submitted) -> None:
        """In a worker, since a screen that waits in a handler is not drawn."""
        answer: Callable[[], Any] = partial(self._answer, self.submitted(event.value.strip()))
        self.run_worker(answer, group=ANSWERING, exclusive=True)

    async def _answer(self, text: str) -> None:
        try:
            if self._slow:
                self.say("Reading…")
                answer = await asyncio.to_thread(self._accept, text)
            else:
                answer = self._accept(text)
        except SteerError as error:
            self._refused = text
            self.say(str(error), error=True)
            self.when_ready()
        else:
            if self.is_active:
                self.dismiss(answer)


class PathPrompt(Prompt[Answer]):
    KEYS: ClassVar = {"tab completes": "complete", **Prompt.KEYS}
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
    """Picks one choice; or, with `several`, collects them until enter on an empty search.

    A `slow` source is searched off the screen's thread.
    """

    KEYS: ClassVar = {"↑↓ choose": "move(1)", "tab completes": "complete", "enter picks": "accept"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("tab", "complete"),
    ]

    def __init__(
        self, title: str, note: str, source: Source, *, several: bool = False, slow: bool = False
    ) -> None:
        super().__init__(title, note)
        self._source, self._several, self._slow = source, several, slow
        self._shown: Sequence[Choice] = ()
        self._searched: str | None = None
        self._picked: list[Choice] = []

    def extras(self) -> ComposeResult:
        options = OptionList()
        options.can_focus = False
        yield options

    async def on_mount(self) -> None:
        await self.on_input_changed()

    async def on_input_changed(self) -> None:
        if self._slow:
            delay = 0 if self._searched is None else SETTLING
            search: Callable[[], Any] = partial(self._search, delay)
            self.run_worker(search, group=TYPING, exclusive=True)
        else:
            await self._search()

    async def on_input_submitted(self) -> None:
        await self._search()  # enter can overtake the last change
        if not self.is_open:
            return
        highlighted = self.query_one(OptionList).highlighted
        if highlighted is not None and self._shown:
            await self._pick(self._shown[highlighted])
        if self.is_active:
            self.when_ready()

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._shown):
            await self._pick(self._shown[event.option_index])

    async def action_move(self, by: int) -> None:
        await self._search()
        options = self.query_one(OptionList)
        if self._shown:
            options.highlighted = ((options.highlighted or 0) + by) % len(self._shown)

    async def action_complete(self) -> None:
        await self._search()
        field, at = self.query_one(Input), self.query_one(OptionList).highlighted or 0
        further = [c.label for c in self._shown[at:] if c.label != field.value]
        field.value = further[0] if further else field.value
        field.action_end()

    async def _search(self, delay: float = 0) -> None:
        if not self.is_open:
            return
        field = self.query_one(Input)
        if (text := clean(field.value)) == self._searched:
            return
        if self._slow:
            await asyncio.sleep(delay)
        found = await asyncio.to_thread(self._found, text) if self._slow else self._found(text)
        if self.is_open and text == clean(field.value) != self._searched:
            self._searched = text
            self._list(found)

    def _found(self, text: str) -> Sequence[Choice] | SteerError:
        if self._picked and not text:
            done = Choice("", f"Done, with {len(self._picked)}", "or type to add another")
            return [done, *(one._replace(detail="enter takes it out") for one in self._picked)]
        try:
            return self._source(text)[:MOST_CHOICES]
        except SteerError as error:
            return error

    def _list(self, found: Sequence[Choice] | SteerError) -> None:
        failed = isinstance(found, SteerError)
        self.say(str(found) if failed else self._note, error=failed)
        self._shown = () if isinstance(found, SteerError) else found
        rows = [Content.assemble(c.label, (f"  {c.detail}", "dim")) for c in self._shown]
        options = self.query_one(OptionList).set_options(
            rows or [Content.styled("Nothing matches.", "dim")]
        )
        options.highlighted = 0 if rows else None

    async def _pick(self, choice: Choice) -> None:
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
        await self._search()
