"""The script format: one command a line. It is data; nothing in it is ever executed."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from engine.data.text import clean, decode
from engine.errors import SteerError
from steer_tui.explorer.session.command import Command

FORMAT = 1
SUFFIX = ".steer"
SHIPPED = Path(__file__).with_name("scripts")
MOST_BYTES = 2_000_000
MOST_STEPS = 20_000
LONGEST_PAUSE = 600.0


@dataclass(frozen=True)
class Step:
    line: int
    command: Command


@dataclass(frozen=True)
class Script:
    path: Path
    lines: list[str]
    data: str
    steps: list[Step]

    def error(self, line: int, cause: SteerError) -> SteerError:
        return SteerError(f"{self.path.name}, line {line}: {cause.problem}", cause.remedy)

    def resolve(self, data: str) -> str:
        """A relative path in a script starts from the script's own folder, where that exists."""
        from engine.data.named import NAMED

        beside = self.path.parent / data
        return str(beside) if data not in NAMED and beside.exists() else data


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


def seconds(command: Command) -> float:
    """Of a `pause`."""
    try:
        length = float(command.text.replace(",", ".").removesuffix("s"))
    except ValueError:
        length = -1
    if not 0 <= length <= LONGEST_PAUSE:
        raise SteerError(f"“{command}” is no pause.", f"Give 0 to {LONGEST_PAUSE:g} seconds.")
    return length


def script_text(data: str, commands: Iterable[Command]) -> str:
    lines = [f"format {FORMAT}", str(Command("data", data)), "", *map(line_of, commands)]
    return "\n".join(lines) + "\n"


def line_of(command: Command) -> str:
    """What a list should be is indented, to keep out of the way of what was done."""
    return f"{'    ' * (command.verb == 'expect')}{command}"


def _parse(path: Path, lines: list[str]) -> Script:
    texts = {number: clean(line) for number, line in enumerate(lines, 1)}
    steps = [Step(n, Command.parse(text)) for n, text in texts.items() if text[:1] not in ("", "#")]
    if steps and steps[0].command.verb == "format":
        first = steps.pop(0)
        if first.command.text != str(FORMAT):
            raise SteerError(
                f"{path.name}, line {first.line}: “{first.command}” is not known to this release.",
                f"It reads format {FORMAT}; a later one needs an upgrade.",
            )
    if len(steps) > MOST_STEPS:
        raise SteerError(f"{path.name} has {len(steps):,} steps.", f"The limit is {MOST_STEPS:,}.")
    if not steps:
        raise SteerError(
            f"{path.name} has no actions.", "Write one a line, such as: nudge scary +1"
        )
    data = steps.pop(0).command.text if steps[0].command.verb == "data" else "films"
    return Script(path, lines, data, steps)
