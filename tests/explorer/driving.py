"""Uses the explorer as a person does: by keys and clicks, reading only the screen."""

import asyncio
import re
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events

from steer_tui.explorer.launch import make_explorer
from steer_tui.recording.frames import screen_lines

SMALL, LARGE = (80, 24), (160, 50)
NAMED = {"\n": "enter", "\x1b": "escape"}


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return ["".join(segment.text for segment in line) for line in screen_lines(self.app)]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def titles(self):
        """The top-10 as the compact layout shows it."""
        return re.findall(r"^ [▸ ] [ 1]\d .{3} (.+?) +[━╸·]{4,}", self.text, re.MULTILINE)

    @property
    def means(self):
        """Each `Mean scary at rest → now` on the screen."""
        pairs = re.findall(r"Mean \w+ ~?([\d.]+) → ~?([\d.]+)", self.text)
        return [(float(rest), float(now)) for rest, now in pairs]

    def notch(self, dial):
        found = re.search(rf"[▸ ] {dial} +[─━┝┥●■·]{{11,}} ([+−]\d)?", self.text)
        return int((found[1] or "0").replace("−", "-"))

    async def until(self, condition):
        """For what happens in a worker or on a timer."""
        for _ in range(1000):
            if condition():
                return
            await asyncio.sleep(0.03)
        raise AssertionError(self.text)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
        await self.settle()

    async def settle(self):
        """Until no answer is on its way, and no key is kept for a dialog."""
        await self.pilot.pause()
        while self.app.return_code is None and (
            self.app.answers.busy or self.app.typed_ahead is not None
        ):
            await self.until(lambda: not self.app.answers.busy and self.app.typed_ahead is None)
            await self.pilot.pause()

    async def type(self, text, *, trickle=False):
        """Quickly: no key waits for the screen to catch up with the one before."""
        for character in text:
            self.app.post_message(events.Key(NAMED.get(character, character), character))
            if trickle:
                await asyncio.sleep(0)
        await self.pilot.pause()
        await self.pilot.pause()

    async def enter(self, text=""):
        await self.type(text)
        await self.press("enter")

    async def give_examples(self, like, unlike):
        for titles in (like, unlike):
            for title in titles:
                await self.enter(title)
            await self.press("enter")

    def find(self, text):
        y = next(y for y, line in enumerate(self.lines) if text in line)
        return cell_len(self.lines[y][: self.lines[y].index(text)]), y

    async def click(self, text, right=0):
        x, y = self.find(text)
        await self.pilot.click(offset=(x + right, y))
        await self.pilot.pause()


@asynccontextmanager
async def using(app, size=SMALL):
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        yield Person(pilot)


def exploring(model, size=SMALL, persona=None):
    return using(make_explorer(model, persona), size)
