PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SITE ?= build/site
C_SOURCES := $(shell find csrc -name '*.[ch]')
C_FILES := $(C_SOURCES) $(shell find tests validation benchmarks docs -name '*.[ch]')
BUILD_FILES := pyproject.toml requirements.lock setup.py $(C_SOURCES)
PYTEST := $(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder
LOCKED := --constraint requirements.lock
WARNINGS := -Wall -Wextra -Werror

CAPTURE_PACKAGES := pkg-config libopenxr-dev zlib1g-dev hdf5-tools iproute2
SLOW_PACKAGES := chromium mono-mcs qemu-user libsimde-dev gcc-mingw-w64-x86-64-win32 \
	wine wine64 xvfb xauth libgl1 libgl1-mesa-dri
ifneq ($(shell uname -m),aarch64)
SLOW_PACKAGES += gcc-aarch64-linux-gnu libc6-dev-arm64-cross
endif

.PHONY: demo docs test lint test-slow test-newest lock dist bench format clean packages

demo: $(VENV)/has-locotune
	$(BIN)/locotune demo

# The manual as a site. It runs the notebooks, and any warning fails it.
docs: $(VENV)/has-docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs/site \
		--doctree-dir $(SITE)-work/doctrees . $(SITE)
	@echo "Open $(SITE)/index.html"

test: lint
	$(PYTEST)

lint: $(VENV)/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	$(BIN)/lint-imports
	$(BIN)/mypy

# Sanitizers, emulation, packaging, Mono, Godot, a cluster and a browser.
test-slow: $(VENV)/has-slow dist
	.ci/packages $(SLOW_PACKAGES)
	command -v actionlint || test -d $(VENV)/actionlint || ! command -v micromamba || \
		micromamba create --quiet --yes --prefix $(abspath $(VENV))/actionlint -c conda-forge actionlint
	-validation/engines/with-godot true
	PATH="$$PATH:$(abspath $(VENV))/actionlint/bin" $(PYTEST) --timeout=1800 tests/slow
	$(PYTEST) -m slow

# The same as `test`, with the newest version of everything in place of the lock's.
test-newest:
	rm -rf build/newest
	$(MAKE) test VENV=build/newest LOCKED=

lock: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version=3.11 --extra=slow \
		--no-annotate --custom-compile-command='make lock' pyproject.toml -o requirements.lock

# The wheel is built from the sdist, which proves that whole. This needs Debian or Ubuntu.
dist: $(VENV)/has-slow
	rm -rf dist build/dist
	LOCOTUNE_REQUIRE_CAPTURE=1 LOCOTUNE_CFLAGS="$(WARNINGS)" \
		$(BIN)/python -m build --outdir build/dist >/dev/null
	PATH="$(abspath $(BIN)):$$PATH" auditwheel repair --wheel-dir dist build/dist/*.whl
	$(BIN)/python .ci/add_licences.py dist/*.whl
	cp build/dist/*.tar.gz dist

bench: export PYTHONPATH := $(CURDIR)
bench: $(VENV)/has-bench
	$(BIN)/python benchmarks/table.py
	-command -v ispc || test -d $(VENV)/ispc || ! command -v micromamba || \
		micromamba create --quiet --yes --prefix $(abspath $(VENV))/ispc -c conda-forge ispc
	PATH="$$PATH:$(abspath $(VENV))/ispc/bin" $(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/traces.py
	$(BIN)/python benchmarks/footprint.py
	$(BIN)/python benchmarks/climbing.py
	$(BIN)/python benchmarks/held.py
	$(BIN)/python benchmarks/platformers.py
	$(BIN)/python benchmarks/characters.py
	$(BIN)/python benchmarks/recording.py
	$(BIN)/python benchmarks/teleport_and_planet.py
	$(BIN)/python benchmarks/swept_worlds.py
	$(BIN)/python benchmarks/tuning.py
	$(BIN)/python benchmarks/waits.py
	$(BIN)/python benchmarks/answers.py
	$(BIN)/python benchmarks/loading.py
	$(BIN)/python benchmarks/laws.py
	$(BIN)/python benchmarks/web_capture.py

format: $(VENV)/has-test
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(C_FILES)

clean:
	rm -rf build dist python/*.egg-info python/locotune/*.so $(VENV)/has-*

packages:
	.ci/packages $(CAPTURE_PACKAGES)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-locotune: $(BUILD_FILES) | $(BIN)/python
	@echo "Installing locotune. Compiling its C takes a few minutes, and prints nothing."
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q python
	touch $@

# Test builds assert the C code's invariants. There is one build, so each kind outdates the others.
# AVX-512 is slow to compile, so it is left out where it could not run. `dist` always builds it.
$(VENV)/has-test $(VENV)/has-slow: CHECKS := -DLT_CHECKED
$(VENV)/has-%: LEFT_OUT = $(shell ! test -r /proc/cpuinfo || grep -q avx512dq /proc/cpuinfo || echo avx512)
$(VENV)/has-%: $(BUILD_FILES) | $(BIN)/python packages
	rm -f $(VENV)/has-*
	LOCOTUNE_CFLAGS="$(WARNINGS) $(CHECKS)" LOCOTUNE_LEAVE_OUT="$(LEFT_OUT)" \
		$(BIN)/python -m pip install --quiet $(LOCKED) --editable '.[$*]'
	$(BIN)/python -m compileall -q python
	touch $@ $(VENV)/has-locotune
