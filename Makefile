PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
READY := .venv/.ready
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt
PYTEST := $(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder
# These start browsers and servers, kill them, or fuzz them.
SLOW_TESTS := tests/faults tests/adapters/runners tests/browser tests/bot/test_process.py \
	tests/bot/test_checks_after_a_kill.py tests/adapters/discord/test_serving.py \
	tests/adapters/models/test_start_up.py tests/adapters/observability \
	tests/adapters/web/test_fuzzing.py tests/scenarios/test_mishaps.py
AUTOGEN := .tools/bench
ROOM := adapters/frontend

# Tests start many processes, and each would compile Council again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run demo test test-slow lint bench pin room

run: $(INSTALLED)
	$(BIN)/council serve

demo: $(INSTALLED)
	$(BIN)/council deliberate "Should we rewrite the monolith?"

test: $(READY)
	$(PYTEST) $(addprefix --ignore ,$(SLOW_TESTS))

test-slow: $(READY)
	$(PYTEST) $(SLOW_TESTS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY) $(AUTOGEN)/.ready
	@$(BIN)/python -m benchmarks.bench $(ROWS)

pin: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml -o constraints.txt

# The room's types, its tests' recording and its build, all from the server as it now is.
room: $(READY) $(ROOM)/node_modules/.package-lock.json
	cd $(ROOM) && types="$$(npm run --silent shapes)" && printf '%s\n' "$$types" > src/api/shapes.ts
	cd $(ROOM) && keys="$$(npm run --silent keys)" && printf '%s\n' "$$keys" > src/words/keys.ts
	$(BIN)/python -m tests.adapters.web.recording
	cd $(ROOM) && npm run --silent types && npm run --silent test
	cd $(ROOM) && npm run --silent build -- --logLevel warn

$(ROOM)/node_modules/.package-lock.json: $(ROOM)/package-lock.json
	cd $(ROOM) && npm ci --loglevel=error

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Council needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@echo "Setting up .venv. The first time takes a minute or two."
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(INSTALL) --editable ".[all]"
	touch $@

$(READY): $(INSTALLED)
	$(INSTALL) --group dev
	touch $@

# AutoGen needs an older protobuf than ours, so it has an environment of its own.
$(AUTOGEN)/.ready: benchmarks/bench/requirements.txt | $(READY)
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(AUTOGEN)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(AUTOGEN)/bin/python --requirement $<
	touch $@
