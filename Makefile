PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint

setup: .venv/installed ## Install the package, its tools and Neo4j
	$(BIN)/rhg-graph db install

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: setup ## Run the whole job on the offline sample
	$(BIN)/rhg-graph run sample --replace
	@echo "First run '. .venv/bin/activate' to put rhg-graph on your PATH."

test: setup ## Run every test, on a real Neo4j
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
