"""Times a cold build against the bare ALS fit and EASE inverse, and on ten times the data.

    python -m benchmarks.build --data DATA [--ten-times] [--ml-25m]

Each side runs in a fresh process. A build is timed whole, from the start of Python to its exit,
with an empty cache. The bare side is `fit` and `inv` alone, with their matrices in memory.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

MOST_BYTES = 4 * 10**9
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_bytes / 10**9:.2f} GB"


def run(*words: str | Path) -> Run:
    """Runs a module. A child's peak starts from its parent's size, so this file imports little."""
    with TemporaryDirectory() as scratch:
        out, errors = Path(scratch, "out"), Path(scratch, "errors")
        with out.open("w") as stdout, errors.open("w") as stderr:
            started = perf_counter()
            child = subprocess.Popen([sys.executable, "-m", *words], stdout=stdout, stderr=stderr)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = perf_counter() - started
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"{words[0]} failed:\n{errors.read_text()}")
        return Run(seconds, usage.ru_maxrss * _RSS_UNIT, out.read_text())


def cold_build(data: str | Path, home: Path, settings: list[str]) -> Run:
    return run("steer_tui", "build", "--data", data, "--home", home, *settings)


def against_bare_fit(data: str | Path, settings: list[str], repeats: int, target: float) -> Run:
    """The two sides take turns, so that a slow spell of the machine falls on both."""
    builds, fits = [], []
    for _ in range(repeats):
        with TemporaryDirectory() as home:
            builds.append(cold_build(data, Path(home), settings))
            print(f"  built in {builds[-1]}", flush=True)
            fits.append(json.loads(run("benchmarks.bare_fit", data, home).printed))
    build = sorted(builds, key=lambda one: one.seconds)[len(builds) // 2]
    als, ease = (statistics.median_high(one[part] for one in fits) for part in ("als", "ease"))
    print(f"  {fits[0]['about']}; median of {repeats}")
    print(f"  cold build {build}; bare ALS fit {als:.1f} s; bare EASE inverse {ease:.1f} s")
    verdict("Cold build, files to dials", build.seconds / (als + ease), target)
    return build


def at_ten_times(data: str | Path, settings: list[str]) -> None:
    """The build, then E2 to E11 on it, which includes their one fit on held-out ratings."""
    with TemporaryDirectory() as scratch:
        folder, runs = Path(scratch, "data"), []
        run("benchmarks.generate", "multiplied", folder, "--data", data, "--times", "10")
        for each, home in ((data, Path(scratch, "once")), (folder, Path(scratch, "tenfold"))):
            build = cold_build(each, home, settings)
            only = ("--only", "E2,E3,E4,E7,E8,E9,E10,E11")
            runs.append((build, run("steer_tui", "report", "--data", each, "--home", home, *only)))
    for what, once, tenfold in zip(("cold build", "E2 to E11"), *runs, strict=True):
        print(f"  {what} {tenfold}; at 1× {once}")
        verdict("time", tenfold.seconds / once.seconds, 12)
        verdict("memory", tenfold.peak_bytes / once.peak_bytes, 12)


def verdict(what: str, value: float, target: float, unit: str = "×") -> None:
    outcome = "met" if value <= target else "MISSED"
    print(f"  {what}: {value:.2f}{unit} (target ≤ {target:g}{unit}, {outcome})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time cold builds against the bare fit.")
    parser.add_argument("--data", help="a data folder or a recipe")
    parser.add_argument("--ml-25m", action="store_true", help="run on generated data of that size")
    parser.add_argument("--ten-times", action="store_true", help="run on --data multiplied too")
    parser.add_argument("--factors", default="512", help="on --data; 256 at ml-25m's size")
    parser.add_argument("--regularization", default="100")
    parser.add_argument("--repeats", type=int, default=1, help="of the runs on --data at 1×")
    options = parser.parse_args()
    if not (options.data or options.ml_25m) or options.repeats < 1:
        parser.error("give --data or --ml-25m, and 1 or more --repeats")

    with TemporaryDirectory() as user_folder:
        os.environ["STEER_TUI_USER_DIR"] = user_folder  # a build's options are remembered there
        measure(options)


def measure(options: argparse.Namespace) -> None:
    settings = ["--regularization", options.regularization, "--factors", options.factors]
    if options.data:
        print(f"Cold build against the bare fit, on {options.data}", flush=True)
        against_bare_fit(options.data, settings, options.repeats, target=1.2)
    if options.data and options.ten_times:
        print("At ten times the ratings and users", flush=True)
        at_ten_times(options.data, settings)
    if options.ml_25m:
        print("Cold build against the bare fit, on generated data of ml-25m's size", flush=True)
        with TemporaryDirectory() as folder:
            run("benchmarks.generate", "ml-25m", folder)
            build = against_bare_fit(folder, [*settings[:-1], "256"], repeats=1, target=1.5)
        verdict("memory", build.peak_bytes / 10**9, MOST_BYTES / 10**9, " GB")


if __name__ == "__main__":
    main()
