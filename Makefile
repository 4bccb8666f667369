# Each target sets up what it needs, inside this folder. It takes Python 3.11+, Node 20+ and make.

PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
VENV := .venv/.installed
NODE_MODULES := vscode-client/node_modules/.installed
GSD := tests/layouts/node_modules/.installed

.PHONY: help demo test lint vsix docs screenshots bench accuracy fit clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

demo: $(VENV) ## Try onehome on a scratch copy of docs/example
	$(BIN)/python docs/example/demo.py

test: lint $(GSD) ## Run the linters, the type checkers and every test
	$(BIN)/pytest $(PYTEST_FLAGS)

lint: $(VENV) $(NODE_MODULES) ## Run the linters and the type checkers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd vscode-client && npm run --silent lint

vsix: $(VENV) $(NODE_MODULES) ## Package the VS Code extension, server included, into dist/
	$(BIN)/python vscode-client/packaging/build_vsix.py

docs: $(VENV) ## Regenerate the rules reference and the JSON Schemas
	$(BIN)/python -m tests.generated

screenshots: vsix ## Retake docs/images in a real VS Code
	$(BIN)/python -m tests.editors.screenshots $$(ls -t dist/*.vsix | head -n 1)

bench: $(VENV) ## Time the server against rumdl's; on real files too with CORPUS='DIR ...'; only some with ONLY='GROUP ...'
	$(PIP) --editable '.[bench]'
	CORPUS='$(CORPUS)' $(BIN)/python -m tests.benchmarks $(ONLY)

accuracy: $(VENV) ## Score against labelled files: CORPUS='DIR ...', or else the written sample
	$(BIN)/python -m tests.accuracy $(CORPUS) $(ACCURACY_FLAGS)

fit: $(VENV) ## Fit the weights of placement and the brief to labelled files: CORPUS='DIR ...'
	$(PIP) --editable '.[fit]'
	$(BIN)/python -m tests.accuracy.fit $(CORPUS) $(FIT_FLAGS)
	$(if $(FIT_FLAGS),,$(BIN)/python -m tests.accuracy.fit_mission $(CORPUS))

clean: ## Remove all that the other targets made
	rm -rf .venv dist vscode-client/node_modules vscode-client/out tests/layouts/node_modules

$(BIN)/python:
	@test -n "$(PYTHON)" || { echo "onehome needs Python 3.11 or later. Name it: make PYTHON=/path/to/python"; exit 2; }
	$(PYTHON) -m venv .venv

$(VENV): pyproject.toml | $(BIN)/python
	$(PIP) --editable '.[dev]'
	@touch $@

$(NODE_MODULES): vscode-client/package-lock.json
	@node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null \
		|| { echo "The extension needs Node 20 or later on PATH."; exit 2; }
	cd vscode-client && npm ci --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

$(GSD): tests/layouts/package-lock.json
	cd tests/layouts && npm ci --ignore-scripts --omit=optional --no-audit --no-fund --loglevel error
	@touch $@
