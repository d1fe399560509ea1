PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test reference wheel oldest windows clean

demo: .venv/installed
	$(BIN)/python sample_corpora/get_shakespeare.py
	$(BIN)/termtool run configs/shakespeare.yaml --format table

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/python -m compileall -q termtool  # many tests start the real program
	$(BIN)/pytest -q -n auto -rs

# Write docs/commands.md anew from the commands themselves.
reference: .venv/installed-dev
	$(BIN)/python tests/reference.py

# Install a wheel, and the last commit by its git URL, in clean environments, and use each.
wheel:
	PYTHON=$(PYTHON) .ci/check-install

# The tests on the lowest declared version of each dependency: make oldest PYTHON=python3.10
oldest:
	PYTHON=$(PYTHON) .ci/check-oldest

# The tests on Python for Windows, under wine.
windows:
	PYTHON=$(PYTHON) .ci/check-windows

clean:
	rm -rf .venv .windows termtool-out dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[dev]'
	touch $@ .venv/installed
