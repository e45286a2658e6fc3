"""Where the commands write, and in which encoding."""

import os
import subprocess
import sys

from tests import planted
from tests.cli.running import run


def test_a_code_page_gets_our_signs_in_ascii(planted_folder, planted_build):
    words = ["recommend", "--data", planted_folder, "--persona", "reader", "--top", "300"]
    printed = subprocess.run(
        [sys.executable, "-m", "steer_tui", *words],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    ).stdout.decode("cp1252")
    assert " -> " in printed
    assert "Amélie" in printed
    assert "????????" in printed


def test_an_export_is_refused_among_the_data(tmp_path):
    folder = planted.write(tmp_path / "shop")
    (folder / "items.csv").rename(folder / "books.csv")
    refused = run("export", "--data", folder, "--out", folder)
    assert refused.exit_code == 2
    assert "read the export as data" in refused.stderr
    assert not (folder / "items.csv").exists()
    assert run("export", "--data", folder, "--out", folder / "out").exit_code == 0
    assert run("build", "--data", folder).exit_code == 0
