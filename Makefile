PYTHON ?= python3
BIN := .venv/bin
WALKS := tests/browser/test_wander.py

.PHONY: run test wander lint

run: .venv/.app
	$(BIN)/ensdiv app

test: .venv/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile --ignore $(WALKS)

wander: .venv/.dev
	$(BIN)/pytest $(WALKS)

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
