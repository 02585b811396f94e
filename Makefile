PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
NATIVE := $(shell find src/qc/_ext -type f ! -name '*.py' ! -name '*.pyc')

export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: setup demo test test-clients lint format bench refit figures wheel clean FORCE

setup: $(VENV)/.tools $(VENV)/.built

$(VENV)/.build-tools: pyproject.toml
	test -x $(BIN)/uv || { $(PYTHON) -m venv $(VENV) && $(BIN)/python -m pip install --quiet uv; }
	$(INSTALL) --group build -r pyproject.toml
	touch $@

$(VENV)/.tools: $(VENV)/.build-tools
	$(INSTALL) --group test --group bench --group lint -r pyproject.toml --all-extras
	touch $@

# A hard link would change with each install elsewhere, and a server takes that for an upgrade.
$(VENV)/.built: $(VENV)/.build-tools CMakeLists.txt $(NATIVE)
	$(INSTALL) --no-build-isolation --no-deps --reinstall --link-mode copy \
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

# Both take CLONES=DIR and WITHOUT=OWNER/NAME, and go on from where they stopped: docs/refitting.md.
MODELS := prior first-look actions recipes leads lookups briefs
WEIGHTS := src/qc/kernels/models/weights
CODE := $(shell find src/qc training -type f ! -name '*.pyc' ! -path '$(WEIGHTS)/*')
SOURCES = $(if $(CLONES),--clones "$(CLONES)") $(addprefix --without ,$(WITHOUT))
# One thread and one hash seed give the same sums at every run.
RUN = OPENBLAS_NUM_THREADS=1 PYTHONHASHSEED=0 $(BIN)/python -m

refit:
	@$(MAKE) --no-print-directory --keep-going $(MODELS:%=refit-%)

figures: setup
	@$(MAKE) --no-print-directory --keep-going $$(printf 'figures-%s ' $$($(RUN) evaluation))

refit-%: build/refit/%.txt
	@cat $<

figures-%: build/figures/%.md
	@cat $<

build/refit/leads.txt: build/refit/lookups.txt
build/refit/briefs.txt: build/refit/first-look.txt build/refit/leads.txt

# A fit writes its weights and then its report, so it runs again if the weights are put back.
.SECONDEXPANSION:
build/refit/%.txt: $(CODE) $$(wildcard $(WEIGHTS)/$$*.qc?) build/without $(VENV)/.built
	@mkdir -p $(@D)
	$(RUN) training.$(subst -,_,$*) $(SOURCES) > $@.part
	@mv $@.part $@

build/figures/%.md: $(CODE) $(wildcard $(WEIGHTS)/* evaluation/*.py evaluation/data/*) build/without | setup
	@mkdir -p $(@D)
	@$(RUN) evaluation $* $(SOURCES) > $@.part
	@mv $@.part $@

.PRECIOUS: build/refit/%.txt build/figures/%.md

# It changes only when WITHOUT does.
build/without: FORCE
	@mkdir -p $(@D); echo '$(WITHOUT)' | cmp -s - $@ || echo '$(WITHOUT)' > $@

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
