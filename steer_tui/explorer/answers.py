"""Answers that take too long for the screen's thread."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

from textual.app import App

from engine import SteerError
from steer_tui.session.recent import Recent

ANSWERS_KEPT = 24

Answer = TypeVar("Answer")


class Answers:
    """Each is kept under its whole question, so one that comes late cannot pass for a newer one.

    One is worked out at a time. The screen is then drawn again, and asks for what it still lacks.
    """

    def __init__(self, app: App[Any], redraw: Callable[[], None]) -> None:
        self._app, self._redraw = app, redraw
        self._known = Recent[object](ANSWERS_KEPT)
        self._idle = asyncio.Event()
        self._idle.set()

    @property
    def busy(self) -> bool:
        return not self._idle.is_set()

    async def idle(self) -> None:
        await self._idle.wait()

    def get(self, question: object, work: Callable[[], Answer]) -> Answer | None:
        """None while it is on its way. Raises the SteerError that the work raised."""
        answer = self._known.find(question)
        if isinstance(answer, SteerError):
            raise answer
        if answer is None and not self.busy:
            self._idle.clear()
            start: Callable[[], Any] = partial(self._work_out, question, work)
            self._app.run_worker(start)
        return cast(Answer | None, answer)

    async def wait_for(self, question: object, work: Callable[[], Answer]) -> Answer:
        while (answer := self.get(question, work)) is None:
            await self.idle()
        return answer

    def at_once(self, question: object, work: Callable[[], Answer]) -> Answer:
        """For the cases of a question that are known to be quick."""
        return cast(Answer, self._known.get(question, work))

    async def _work_out(self, question: object, work: Callable[[], object]) -> None:
        try:
            self._known.keep(question, await asyncio.to_thread(work))
        except SteerError as error:
            self._known.keep(question, error)
        finally:
            self._idle.set()
        self._redraw()
