PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Idle OpenMP and OpenBLAS threads spin by default, which would take a core from the other tests.
NO_SPINNING := OMP_WAIT_POLICY=passive OPENBLAS_THREAD_TIMEOUT=4
PYTEST_PARALLEL := $(NO_SPINNING) $(BIN)/pytest --ignore tests/browser \
	--numprocesses logical --maxprocesses 4 --dist worksteal
# Browser tests run alone: they share one server, and are unreliable on a busy machine.
PYTEST_BROWSER := $(BIN)/pytest tests/browser

.PHONY: run test test-slow test-no-browser lint messages

run: $(VENV)/.app
	$(BIN)/ensdiv app

test: $(VENV)/.dev
	$(PYTEST_PARALLEL) -m "not slow"
	$(PYTEST_BROWSER) -m "not slow"

test-slow: $(VENV)/.dev
	$(PYTEST_PARALLEL) -m slow
	$(PYTEST_BROWSER) -m slow

test-no-browser: $(VENV)/.dev
	$(PYTEST_PARALLEL)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: $(VENV)/.app
	$(BIN)/python -m ensdiv_core.locales.update

$(VENV)/.app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ensdiv needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --editable .
	@touch $@

$(VENV)/.dev: $(VENV)/.app
	$(BIN)/python -m pip install --quiet --group dev
	@touch $@
