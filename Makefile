# These need only Python 3.11 or newer. They keep their packages in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all lint

# Exit status 1 means that there are findings, which is no failure here.
run: .venv/.installed
	$(BIN)/scopefuzz run --time 20s || [ $$? -eq 1 ]

# The quick tier. Tests that need a missing tool are skipped.
test: .venv/.installed
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

test-all: .venv/.installed
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@
