"""A script in time, and its dry run: every line is tried before anything is shown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from engine.errors import SteerError
from engine.workbench.bench import Workbench
from steer_tui.explorer.session.command import Command
from steer_tui.explorer.session.scene import Scene
from steer_tui.explorer.session.session import Session
from steer_tui.recording.script import Script, Step, line_of, seconds

BETWEEN_LISTS = "|"
PLAIN_HOLD = 1.0  # seconds for each action of a script that has no pauses
LAST_HOLD = 2.0

Opener = Callable[[str], Workbench]


@dataclass(frozen=True)
class Beat:
    """Commands that happen at once, and how long their result stays on the screen."""

    commands: list[Command]
    hold: float


@dataclass(frozen=True)
class Difference:
    line: int
    ranks: list[tuple[str, str, str]]  # where they differ: place, title recorded, title now


def beats(script: Script) -> list[Beat]:
    """All before the first pause is the starting state."""
    commands = [step.command for step in script.steps if step.command.verb != "expect"]
    if not any(command.verb == "pause" for command in commands):
        return [Beat([], PLAIN_HOLD), *(Beat([command], PLAIN_HOLD) for command in commands)]
    found, pending = [], list[Command]()
    for command in commands:
        if command.verb == "pause":
            found.append(Beat(pending, seconds(command)))
            pending = []
        else:
            pending.append(command)
    return [*found, Beat(pending, LAST_HOLD)] if pending else found


def fresh_session(script: Script, open_data: Opener) -> Session:
    session = Session(open_data(script.resolve(script.data)))
    session.open_bench = lambda data: open_data(script.resolve(data))
    return session


def expectation(scene: Scene) -> Command:
    """The ids of the list, or of both lists of a comparison."""
    ids = scene.bench.catalogue.ids
    words = [ids[row] for row in scene.listing.rows]
    if scene.rival_listing:
        words += [BETWEEN_LISTS, *(ids[row] for row in scene.rival_listing.rows)]
    return Command("expect", *words)


def rehearse(script: Script, open_data: Opener) -> Iterator[tuple[Step, Scene]]:
    """Each step with the scene after it. A step that cannot be run is named with its line."""
    session = fresh_session(script, open_data)
    for step in script.steps:
        try:
            if step.command.verb == "pause":
                seconds(step.command)
            elif step.command.verb != "expect":
                session.run(step.command)
        except SteerError as error:
            raise script.error(step.line, error) from error
        yield step, session.scene


def validate(script: Script, open_data: Opener) -> None:
    for _ in rehearse(script, open_data):
        pass


def differences(script: Script, open_data: Opener) -> list[Difference]:
    return [
        Difference(step.line, list(_compared(scene.bench, step.command, now)))
        for step, scene in rehearse(script, open_data)
        if step.command.verb == "expect" and step.command != (now := expectation(scene))
    ]


def with_current_lists(script: Script, open_data: Opener) -> str:
    """The script's own text, with a new `expect` line wherever a pause shows other lists."""
    lines: dict[int, list[str]] = {n: [line] for n, line in enumerate(script.lines, 1)}
    played = [(step, expectation(scene)) for step, scene in rehearse(script, open_data)]
    for step, _ in played:
        if step.command.verb == "expect":
            lines[step.line] = []
    done = [(step, lists) for step, lists in played if step.command.verb != "expect"]
    verbs = [step.command.verb for step, _ in done]
    last = None
    for (step, lists), following in zip(done, [*verbs[1:], "pause"], strict=False):
        if lists != last and (following == "pause" or "pause" not in verbs):
            lines[step.line].append(line_of(lists))
            last = lists
    return "".join(f"{line}\n" for kept in lines.values() for line in kept)


def _compared(bench: Workbench, recorded: Command, now: Command) -> Iterator[tuple[str, str, str]]:
    sides = zip_longest(_lists(recorded), _lists(now), fillvalue=list[str]())
    for side, pair in enumerate(sides):
        for rank, (old, new) in enumerate(zip_longest(*pair), 1):
            if old != new:
                titles = (
                    bench.title_of(item_id) if item_id else "nothing" for item_id in (old, new)
                )
                yield (f"{'right ' * side}{rank}", next(titles), next(titles))


def _lists(expected: Command) -> list[list[str]]:
    words = list(expected.args)
    if BETWEEN_LISTS not in words:
        return [words]
    at = words.index(BETWEEN_LISTS)
    return [words[:at], words[at + 1 :]]
