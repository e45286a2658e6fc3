PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test test-spark lint bench pictures

run: $(INSTALLED)
	$(BIN)/steer-tui

test: $(INSTALLED)
	$(BIN)/pytest -q -n 2

test-spark: $(INSTALLED)
	$(BIN)/pip install -q -e '.[spark]'
	$(BIN)/pytest -q -m spark

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
