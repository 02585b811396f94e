PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
NATIVE := $(shell find src/qc/_ext -type f ! -name '*.pyc')

.PHONY: setup test lint format clean

setup: $(VENV)/.built

$(VENV)/.tools: pyproject.toml
	test -x $(BIN)/uv || { $(PYTHON) -m venv $(VENV) && $(BIN)/pip install --quiet uv; }
	$(INSTALL) --group build --group test --group lint -r pyproject.toml --all-extras
	touch $@

$(VENV)/.built: $(VENV)/.tools CMakeLists.txt $(NATIVE)
	PATH="$(abspath $(BIN)):$$PATH" $(INSTALL) --no-build-isolation --no-deps --reinstall \
		--config-setting build-dir=$(VENV)/build --editable .
	touch $@

test: setup
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

clean:
	rm -rf $(VENV) build dist
