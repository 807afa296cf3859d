PYTHON ?= python3
BIN := .venv/bin
SOURCES := $(shell find app dsl engine library plugins -type d -not -name __pycache__)

.PHONY: demo test lint bench

demo: .venv/base
	$(BIN)/skygram demo -o demo

test: .venv/test
	$(BIN)/pytest -n auto

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p skygram
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings

$(BIN)/python:
	$(PYTHON) -m venv .venv

# A strict editable install links each file, so it is made again when a folder gains or loses one.
.venv/base .venv/test .venv/lint: .venv/%: pyproject.toml $(SOURCES) | $(BIN)/python
	$(BIN)/pip install --quiet -e '.$(if $(filter base,$*),,[$*])' --config-settings editable_mode=strict
	touch $@
