PYTHON ?= python3
BIN := .venv/bin
DEMO_INDEX := .cache/demo-index

.PHONY: demo test lint servers stop-servers models papers bench

demo: .venv/has-base
	$(BIN)/genrefacet index examples/crawl --index $(DEMO_INDEX)
	$(BIN)/genrefacet search 禽流感 --size 1 --index $(DEMO_INDEX)
	$(BIN)/genrefacet search bird flu photos --view blend --size 3 --index $(DEMO_INDEX)
	@echo "In a browser: $(BIN)/genrefacet serve --index $(DEMO_INDEX)"

test: .venv/has-test .venv/has-semantic
	$(BIN)/pytest --numprocesses=2 --dist=loadfile

lint: .venv/has-test .venv/has-semantic .venv/has-spark .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

servers:
	$(PYTHON) scripts/servers.py start

stop-servers:
	$(PYTHON) scripts/servers.py stop

models: .venv/has-base
	$(BIN)/python -m scripts.build_models

papers: .venv/has-base
	$(BIN)/python -m benchmarks.papers

bench: .venv/has-bench
	$(BIN)/python -m benchmarks.speed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/has-base
