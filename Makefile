PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
NATIVE := $(shell find src/qc/_ext -type f ! -name '*.py' ! -name '*.pyc')

export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: setup demo test test-clients lint format bench wheel clean

setup: $(VENV)/.tools $(VENV)/.built

$(VENV)/.build-tools: pyproject.toml
	test -x $(BIN)/uv || { $(PYTHON) -m venv $(VENV) && $(BIN)/python -m pip install --quiet uv; }
	$(INSTALL) --group build -r pyproject.toml
	touch $@

$(VENV)/.tools: $(VENV)/.build-tools
	$(INSTALL) --group test --group bench --group lint -r pyproject.toml --all-extras
	touch $@

$(VENV)/.built: $(VENV)/.build-tools CMakeLists.txt $(NATIVE)
	$(INSTALL) --no-build-isolation --no-deps --reinstall \
		--config-setting build-dir=$(VENV)/build --editable .
	touch $@

demo: $(VENV)/.built
	@sh examples/demo.sh

test: setup
	$(BIN)/python -m compileall -q src  # Many tests start qc, and some shells forbid caching.
	$(BIN)/pytest -n auto $(ARGS)

# Real coding agents against a scripted model. It downloads them, and needs micromamba.
test-clients:
	e2e/run $(ARGS)

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

# For example: make bench ARGS="--tree ../django --logs ../logs -k ask"
bench: setup
	$(BIN)/pytest bench $(ARGS)

wheel: $(VENV)/.build-tools
	$(INSTALL) --group repair
	rm -rf build/wheel
	$(BIN)/uv build --quiet --python $(BIN)/python --wheel --out-dir build/wheel
ifeq ($(shell uname),Darwin)
	$(BIN)/delocate-wheel --wheel-dir wheelhouse build/wheel/*.whl
else
	$(BIN)/auditwheel repair --wheel-dir wheelhouse build/wheel/*.whl
endif

clean:
	rm -rf $(VENV) build dist wheelhouse/*.whl
