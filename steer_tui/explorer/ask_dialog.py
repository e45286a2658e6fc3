"""The line for a request in words. It shows how it reads them, and suggests more, as one types."""

import asyncio
from collections.abc import Callable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList

from engine import Request, SteerError
from steer_tui.explorer.dialogs import Prompt
from steer_tui.wording import request_reading

SETTLING = 0.08  # seconds without a key before a request is read


class AskDialog(Prompt[str]):
    KEYS = "enter asks · tab completes · esc cancels"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("tab", "complete"),
    ]

    def __init__(
        self,
        examples: list[str],
        value: str,
        read: Callable[[str], Request],
        suggest: Callable[[str], list[str]],
    ) -> None:
        super().__init__("What are you in the mood for?", "", self._understood, value, slow=True)
        self._examples, self._read, self._suggest = examples, read, suggest
        self._offered: list[str] = []
        self._moved = False

    def extras(self) -> ComposeResult:
        options = OptionList()
        options.can_focus = False
        yield options

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._moved = False
        follow: Callable[[], Any] = self._follow_typing
        self.run_worker(follow, exclusive=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._complete(event.option_index)

    def action_move(self, by: int) -> None:
        options = self.query_one(OptionList)
        if self._offered:
            at = options.highlighted if options.highlighted is not None else min(-by, 0)
            options.highlighted, self._moved = (at + by) % len(self._offered), True

    def action_complete(self) -> None:
        if not self._moved:  # the suggestions on show may be a few letters behind
            text = self.query_one(Input).value
            self._offered = self._suggest(text) if text else self._examples
        self._complete(self.query_one(OptionList).highlighted or 0 if self._moved else 0)

    def submitted(self, typed: str) -> str:
        at = self.query_one(OptionList).highlighted
        return self._offered[at] if self._moved and at is not None else typed

    def _complete(self, at: int) -> None:
        if at < len(self._offered):
            field = self.query_one(Input)
            field.value = f"{self._offered[at]} "
            field.action_end()

    def _understood(self, text: str) -> str:
        if text and not request_reading(request := self._read(text)):
            raise SteerError("Nothing in that was understood.", " ".join(request.notes))
        return text

    async def _follow_typing(self) -> None:
        text = self.query_one(Input).value
        note, offered = "A mood, a subject, a decade, a length, an age, or a title.", self._examples
        if text.strip():
            await asyncio.sleep(SETTLING)
            note, offered = await asyncio.to_thread(self._about, text)
        if self.is_attached and text == self.query_one(Input).value:
            self.say(note)
            self._offered = offered
            self.query_one(OptionList).set_options(map(Content, offered)).highlighted = None

    def _about(self, text: str) -> tuple[str, list[str]]:
        try:
            request = self._read(text)
        except SteerError as error:
            return str(error), []
        unused = f"Not used: {', '.join(request.unused)}" if request.unused else ""
        return "  ·  ".join(filter(None, [request_reading(request), unused])), self._suggest(text)
