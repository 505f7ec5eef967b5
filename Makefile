PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet $(if $(PINNED),--constraint constraints.txt) --editable

.PHONY: run test lint bench gallery docs

run: .venv/ready
	$(BIN)/python run.py $(ARGS)

test: .venv/ready-for-work
	$(BIN)/python -m pytest --quiet --numprocesses auto --maxprocesses 4

lint: .venv/ready-for-work
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/ready-for-work
	$(BIN)/python benchmarks/side_by_side.py

gallery: .venv/ready
	$(BIN)/python scripts/gallery.py

docs: .venv/ready
	$(BIN)/python scripts/reference.py

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/ready-for-work: .venv/ready
	$(INSTALL) '.[dask,launchers,test,lint]'
	touch $@
