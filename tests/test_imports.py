"""What may import what."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import engine

ENGINE = Path(engine.__file__).parent
TERMINAL = {"textual", "rich", "typer", "click", "steer_tui"}
LAYERS = ["data", "model", "spark", "steering", "personas", "cache", "workbench", "experiments"]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")


def test_the_engine_imports_no_terminal_code():
    found = {name[0] for path in ENGINE.rglob("*.py") for name in imported_by(path)}
    assert "numpy" in found
    assert not found & TERMINAL


@pytest.mark.parametrize("layer", LAYERS)
def test_each_part_imports_only_those_before_it(layer):
    names = [name for path in (ENGINE / layer).rglob("*.py") for name in imported_by(path)]
    used = {name[1] for name in names if name[0] == "engine" and len(name) > 1}
    assert used
    assert not used & set(LAYERS[LAYERS.index(layer) + 1 :])


def test_a_warm_start_loads_no_heavy_library(film_bench):
    script = (
        "import sys\n"
        "from steer_tui.cli import explore\n"
        "from steer_tui.explorer.launch import make_explorer, open_or_build\n"
        "make_explorer(open_or_build('films', None))\n"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "textual" in loaded
    assert not loaded & {"sklearn", "implicit", "duckdb", "scipy", "typer", "rapidfuzz", "pyspark"}


def test_the_public_names_are_these():
    assert {name for name in engine.__all__ if getattr(engine, name)} == {
        *("load", "Recommender", "Recommendation", "Item", "Explanation", "Related"),
        *("SteerError", "__version__"),
    }
