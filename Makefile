PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint speed

install: .venv/.installed

.venv/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: .venv/.installed
	$(BIN)/python demo/run.py

test: .venv/.dev
	$(BIN)/pytest --numprocesses 4

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# About an hour, on an idle machine. docs/benchmarks.md says what it needs.
speed: .venv/.dev
	$(BIN)/pip install --quiet --editable ".[benchmarks,browser,semantic]"
	. $(BIN)/activate && for name in speed scale wide sources refresh cluster; do python benchmarks/$$name.py || exit; done
