PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
C_SOURCES := $(shell find csrc -name '*.[ch]')
C_FILES := $(C_SOURCES) $(shell find tests benchmarks -name '*.[ch]')
BUILD_FILES := pyproject.toml setup.py $(C_SOURCES)
STRICT := LOCOTUNE_CFLAGS="-Wall -Wextra -Werror"

.PHONY: demo test lint test-slow bench format clean

demo: $(VENV)/has-locotune
	$(BIN)/locotune demo

test: lint
	$(BIN)/pytest

lint: $(VENV)/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	$(BIN)/mypy

# Sanitizers, emulation and packaging. .ci/run lists the system packages that they need.
test-slow: $(VENV)/has-test
	$(BIN)/pytest tests/slow

bench: $(VENV)/has-bench
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/footprint.py
	$(BIN)/python benchmarks/climbing.py
	$(BIN)/python benchmarks/platformers.py

format: $(VENV)/has-test
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(C_FILES)

clean:
	rm -rf build python/*.egg-info python/locotune/*.so $(VENV)/has-*

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-locotune: $(BUILD_FILES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q python
	touch $@

$(VENV)/has-%: $(BUILD_FILES) | $(BIN)/python
	$(STRICT) $(BIN)/python -m pip install --quiet --editable '.[$*]'
	$(BIN)/python -m compileall -q python
	touch $@ $(VENV)/has-locotune
