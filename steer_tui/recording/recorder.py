"""Writes what a person does as a script. The file is whole after each step, in case of a crash."""

import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from engine.errors import SteerError
from engine.folders import write_text
from engine.personas.persona import Persona
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.persona_verbs import definition
from steer_tui.explorer.session.session import Session
from steer_tui.recording.script import SUFFIX, script_text
from steer_tui.recording.setup import setup_commands
from steer_tui.recording.timeline import expectation

LONGEST_PAUSE = 5.0  # a longer one was a break, not part of the demo
NAMING_TITLES = ("seen", "exclude", "forget", "why-not", "new-dial")


class Recorder:
    """Plays each step in a second session, as a replay would. Where that ends somewhere else, as
    after undoing past the start of the recording, it writes down the state instead of the step."""

    def __init__(self, live: Session, path: Path | None = None) -> None:
        self.path = path or _unused_path(live.bench.home / "recordings")
        self._data = live.bench.recipe.spec
        self._shadow = Session(live.bench)
        self._shadow.benches = live.benches
        self._saved_at_start = {persona.name: persona for persona in live.state.saved}
        self._carried: list[Command] = []  # saved personas that changed while we recorded
        self._commands: list[Command] = []
        self._expected: Command | None = None
        self._last = time.monotonic()
        self._play(setup_commands(live))
        self._write()

    def add(self, command: Command, live: Session) -> None:
        self._pause()
        self._carry_replaced(live)
        with suppress(SteerError):
            self._play([command])
        if _gist(self._shadow) != _gist(live):
            self._play([Command("start-over"), *setup_commands(live)])
        self._write()

    def finish(self) -> None:
        self._pause()
        self._write()

    def _play(self, commands: list[Command]) -> None:
        for command in commands:
            self._shadow.run(command)
            self._commands.append(self._readable(command))
        if (expected := expectation(self._shadow.scene)) != self._expected:
            self._commands.append(expected)
            self._expected = expected

    def _pause(self) -> None:
        now = time.monotonic()
        self._commands.append(
            Command("pause", f"{min(max(now - self._last, 0.1), LONGEST_PAUSE):.1f}")
        )
        self._last = now

    def _carry_replaced(self, live: Session) -> None:
        """A saved persona that is overwritten or deleted will not be there to replay from."""
        if live.bench.recipe.spec != self._data:
            return
        for name, original in list(self._saved_at_start.items()):
            if original not in live.state.saved:
                del self._saved_at_start[name]
                if any(name in map(str.lower, command.args) for command in self._commands):
                    self._carried.append(definition(original))

    def _readable(self, command: Command) -> Command:
        """Titles in place of ids, wherever the title finds the same item again."""
        bench = self._shadow.bench

        def named(word: str) -> str:
            with suppress(SteerError):
                if (
                    word.startswith("id:")
                    and bench.id_of(title := bench.title_of(word[3:])) == word[3:]
                ):
                    return title
            return word

        return (
            Command(command.verb, *map(named, command.args))
            if command.verb in NAMING_TITLES
            else command
        )

    def _write(self) -> None:
        write_text(self.path, script_text(self._data, self._carried + self._commands))


def _gist(session: Session) -> tuple[Any, ...]:
    """What decides the lists and the view. Which personas are saved is no part of a script."""
    state = session.state

    def taste(persona: Persona | str | None) -> Any:
        return (
            (set(persona.history), set(persona.unwanted))
            if isinstance(persona, Persona)
            else persona
        )

    query = state.query
    settings = (query.notches, query.steering, query.shape, set(query.own_dials))
    return (
        taste(query.persona),
        taste(state.rival),
        *settings,
        set(state.dials),
        state.watched,
        state.view,
    )


def _unused_path(folder: Path) -> Path:
    paths = (folder / f"demo-{number}{SUFFIX}" for number in count(1))
    return next(path for path in paths if not path.exists())
