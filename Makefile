# Every target sets up what it needs, given only Python 3.11+ and make. `make help` lists them.

SYSTEM_PYTHON ?= python3
BIN := .venv/bin
PYTHON := $(BIN)/python
INSTALLED := .venv/.installed
INSTALLED_DEV := .venv/.installed-dev
PIP_INSTALL := $(PYTHON) -m pip install --quiet --disable-pip-version-check
TEST_OPTIONS ?= -m "not slow and not servers"

.DEFAULT_GOAL := help
.PHONY: help install demo run test test-all lint fuzz docs bench

help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F':.*## ' '{printf "%-18s %s\n", $$1, $$2}'

install: $(INSTALLED) ## Install the brundage command in .venv/bin

demo: $(INSTALLED) ## A day and a week on invented papers: no account, no arXiv
	@$(BIN)/brundage demo

run: $(INSTALLED) ## The daily job on today's real papers
	@$(BIN)/brundage daily

test: $(INSTALLED_DEV) ## The tests
	OPENBLAS_NUM_THREADS=1 $(PYTHON) -m pytest -n auto --maxprocesses 4 $(TEST_OPTIONS)

test-all: servers ## The tests, with the slow ones and those against real local servers
	$(MAKE) test TEST_OPTIONS=

lint: $(INSTALLED_DEV) ## Style, strict types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

fuzz: $(INSTALLED_DEV) ## The property tests, with many more examples and new seeds
	OPENBLAS_NUM_THREADS=1 $(PYTHON) -m pytest -n auto -m hypothesis --hypothesis-profile fuzz --timeout 0

docs: $(INSTALLED_DEV) ## Rewrite config.example.toml and the two references
	$(PYTHON) -m make.references

bench: $(INSTALLED_DEV) ## Time every command; takes half an hour and 30 GB of disk
	$(PYTHON) -m benchmarks

# A failed venv leaves a Python without pip, which would pass for a finished one.
$(PYTHON):
	@$(SYSTEM_PYTHON) -m venv .venv || { rm -rf .venv; \
	echo "This needs Python 3.11+ with venv. On Debian: apt install python3-venv" >&2; exit 1; }

$(INSTALLED): pyproject.toml requirements/base.txt | $(PYTHON)
	@echo "Installing into .venv; the first time takes a minute or two." >&2
	@$(PIP_INSTALL) -c requirements/base.txt -e .
	@touch $@

$(INSTALLED_DEV): pyproject.toml requirements/dev.txt | $(PYTHON)
	@echo "Installing the development tools into .venv; the first time takes a few minutes." >&2
	@$(PIP_INSTALL) -c requirements/dev.txt -e '.[dev,cnn]'
	@touch $@ $(INSTALLED)

include $(wildcard make/*.mk)
