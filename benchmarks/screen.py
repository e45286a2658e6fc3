"""Times the explorer in a real pseudo-terminal, against bare Textual apps.

python -m benchmarks.screen --data DATA
"""

import argparse
import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from time import perf_counter

RIGHT, LEFT, DOWN = b"\x1b[C", b"\x1b[D", b"\x1b[B"
# Up and down again on one dial after another, so that choosing a dial is timed too.
KEYS = [RIGHT, RIGHT, RIGHT, LEFT, LEFT, DOWN] * 30
PAINT = b"48;2;"  # a background colour: the first one is the first frame
QUIET = 0.08  # seconds without output that end a frame
STARTS = 9


@contextmanager
def running(words: list[str], size: tuple[int, int], env: dict[str, str]) -> Iterator[int]:
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
    child = subprocess.Popen(
        [sys.executable, "-m", *words], stdin=terminal, stdout=terminal, stderr=terminal, env=env
    )
    try:
        yield screen
    finally:
        child.kill()
        child.wait()
        os.close(screen)
        os.close(terminal)


def wait_for(screen: int, text: bytes) -> None:
    seen = b""
    while text not in seen:
        if not select.select([screen], [], [], 30)[0]:
            sys.exit(f"The app stopped before it drew {text!r}:\n{seen.decode(errors='replace')}")
        seen += os.read(screen, 1 << 16)


def last_output(screen: int) -> float:
    last = perf_counter()
    while select.select([screen], [], [], QUIET)[0]:
        os.read(screen, 1 << 16)
        last = perf_counter()
    return last


def start_seconds(words: list[str], text: bytes, env: dict[str, str]) -> float:
    started = perf_counter()
    with running(words, (80, 24), env) as screen:
        wait_for(screen, text)
        return perf_counter() - started


def key_p95(words: list[str], size: tuple[int, int], env: dict[str, str]) -> float:
    """From writing a key to the last byte of the frame that answers it."""
    times = []
    with running(words, size, env) as screen:
        wait_for(screen, PAINT)
        last_output(screen)
        for key in KEYS:
            pressed = perf_counter()
            os.write(screen, key)
            select.select([screen], [], [], 5)
            times.append(last_output(screen) - pressed)
    return statistics.quantiles(times, n=20)[-1]


def show(what: str, ours: float, theirs: float, against: str) -> None:
    print(
        f"{what}: {1000 * ours:.0f} ms against {1000 * theirs:.0f} ms for {against}: "
        f"{ours / theirs:.2f}× (target: at most 2×)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", required=True)
    data = parser.parse_args().data
    explorer, bare = ["steer_tui", "--data", data], ["benchmarks.bare_apps"]
    subprocess.run([sys.executable, "-m", "steer_tui", "build", "--data", data], check=True)
    with TemporaryDirectory() as user:
        # An installed package has its bytecode, as Textual does here.
        unset = ("NO_COLOR", "PYTHONDONTWRITEBYTECODE")
        env = {name: value for name, value in os.environ.items() if name not in unset}
        env |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", "STEER_TUI_USER_DIR": user}
        starts = [
            (start_seconds(explorer, b"Top 10", env), start_seconds([*bare, "empty"], PAINT, env))
            for _ in range(STARTS)
        ]
        show(
            "Warm start, median", *map(statistics.median, zip(*starts, strict=True)), "an empty app"
        )
        films = ["steer_tui", "--home", f"{user}/home"]
        first, *warm = (start_seconds(films, b"Top 10", env) for _ in range(1 + STARTS))
        print(f"On films: first start {first:.1f} s; warm, median {statistics.median(warm):.2f} s")
        for size in ((80, 24), (160, 50)):
            ours, theirs = (key_p95(words, size, env) for words in (explorer, [*bare, "table"]))
            show(f"Key to frame at {size[0]}×{size[1]}, p95", ours, theirs, "a table")


if __name__ == "__main__":
    main()
