PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow lint

run: .venv/.app
	$(BIN)/ensdiv app

test: .venv/.dev
	$(BIN)/pytest -m "not slow"

test-slow: .venv/.dev
	$(BIN)/pytest -m slow

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ensdiv needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/.dev: .venv/.app
	$(BIN)/python -m pip install --quiet --group dev
	@touch $@
