import json

from typer.testing import CliRunner

from steer_tui.cli.main import app


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def run_json(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
