PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test reference lock wheel newest oldest windows clean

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

# Write docs/reference/commands.md anew from the commands themselves.
reference: .venv/installed-dev
	$(BIN)/python tests/reference.py

# Pin the versions that `make test` installs to the newest that fit pyproject.toml. It needs uv.
lock:
	uv pip compile -q --universal --python-version 3.10 --upgrade --no-header --no-annotate \
		--extra dev --extra tag pyproject.toml -o .ci/locked.txt

# Install a wheel, and the last commit by its git URL, in clean environments, and use each.
wheel:
	PYTHON=$(PYTHON) .ci/check-install

# The tests on the newest Python and packages, with deprecations as errors.
newest:
	.ci/check-newest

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

.venv/installed-dev: pyproject.toml .ci/locked.txt | $(BIN)/python
	$(BIN)/pip install -q -c .ci/locked.txt -e '.[dev]'
	touch $@ .venv/installed
