"""The script format: one command a line. It is data; nothing in it is ever executed."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import engine
from engine import SteerError
from engine.data.text import clean, decode
from steer_tui.script.grammar import Expect, command_of, words_of
from steer_tui.script.words import Words
from steer_tui.session.command import Command, SwitchData

FORMAT = 1
SUFFIX = ".steer"
SHIPPED = Path(__file__).with_name("shipped")
MOST_BYTES = 2_000_000
MOST_STEPS = 20_000


@dataclass(frozen=True)
class Step:
    line: int
    words: Words  # as they were written
    command: Command


@dataclass(frozen=True)
class Script:
    path: Path
    lines: list[str]
    data: str
    steps: list[Step]

    def error(self, line: int, cause: SteerError) -> SteerError:
        return _at_line(self.path, line, cause)

    def resolve(self, data: str) -> str:
        """A relative path in a script starts from the script's own folder, where that exists."""
        beside = self.path.parent / data
        by_path = beside.exists() and all(named.name != data for named in engine.datasets())
        return str(beside) if by_path else data


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob(f"*{SUFFIX}"))


def read_script(name: str) -> Script:
    """A file, or a shipped script by its name."""
    path = Path(name)
    try:
        if not path.is_file() and name in shipped_names():
            path = SHIPPED / f"{name}{SUFFIX}"
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise SteerError(
            f"Cannot read the script “{name}”: {error.strerror}.",
            f"Give a file, or one of {', '.join(shipped_names())}.",
        ) from error
    if len(raw) > MOST_BYTES:
        raise SteerError(f"{path.name} is too long for a script.", "The limit is 2 MB.")
    return _parse(path, decode(raw).splitlines())


def script_text(data: str, commands: Iterable[Command]) -> str:
    lines = [f"format {FORMAT}", line_of(SwitchData(data)), "", *map(line_of, commands)]
    return "\n".join(lines) + "\n"


def line_of(command: Command) -> str:
    """What a list should be is indented, to keep out of the way of what was done."""
    return f"{'    ' * isinstance(command, Expect)}{words_of(command)}"


def _parse(path: Path, lines: list[str]) -> Script:
    texts = {number: clean(line) for number, line in enumerate(lines, 1)}
    written = [(n, Words.parse(text)) for n, text in texts.items() if text[:1] not in ("", "#")]
    if written and written[0][1].verb == "format":
        line, first = written.pop(0)
        if first.text != str(FORMAT):
            problem = f"“{first}” is not known to this release."
            remedy = f"It reads format {FORMAT}; a later one needs an upgrade."
            raise _at_line(path, line, SteerError(problem, remedy))
    if len(written) > MOST_STEPS:
        raise SteerError(
            f"{path.name} has {len(written):,} steps.", f"The limit is {MOST_STEPS:,}."
        )
    if not written:
        raise SteerError(
            f"{path.name} has no actions.", "Write one a line, such as: nudge scary +1"
        )
    data = written.pop(0)[1].text if written[0][1].verb == "data" else "films"
    steps = []
    for line, words in written:
        try:
            steps.append(Step(line, words, command_of(words)))
        except SteerError as error:
            raise _at_line(path, line, error) from error
    return Script(path, lines, data, steps)


def _at_line(path: Path, line: int, cause: SteerError) -> SteerError:
    return SteerError(f"{path.name}, line {line}: {cause.problem}", cause.remedy)
