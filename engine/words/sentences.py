"""The sentence model of the `words` extra. Only `fetch` uses the network."""

import os
from importlib.util import find_spec
from pathlib import Path

from engine.folders import home_folder

WEIGHTS = "onnx/model_quantized.onnx"
INSTALL = "install the words extra (pip install 'steer-tui[words]')"
FETCH = "run `steer-tui words --fetch` once, which downloads a 24 MB sentence model"


def folder() -> Path:
    """Where the model and the embedded descriptions are kept."""
    chosen = os.environ.get("STEER_TUI_WORDS_DIR")
    return Path(chosen).expanduser() if chosen else home_folder() / "words"


def available() -> str:
    """Empty if the model can be used, and otherwise what to do about it."""
    steps = [] if find_spec("fastembed") else [INSTALL]
    steps += [] if (folder() / "model" / WEIGHTS).is_file() else [FETCH]
    return f"For words outside the vocabulary, {' and '.join(steps)}." if steps else ""
