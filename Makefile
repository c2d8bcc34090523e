PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint tools

run:
	$(PYTHON) run.py

test: tools
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

tools:
	$(PYTHON) run.py --only-set-up-tests
