PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Python is several times slower to start when it may not cache bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test exhaustive platforms benchmark mutation steadiness versions

demo: $(VENV)/installed-teach
	$(BIN)/baserate demo

quick: $(VENV)/installed-teach,dev
	$(BIN)/pytest tests -n 2 --dist loadfile -m "not slow and not exhaustive"

test: $(VENV)/installed-teach,dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest tests -n 2 --dist loadfile -rs -m "not exhaustive"

exhaustive: $(VENV)/installed-teach,dev
	$(BIN)/pytest tests -n 2 -m exhaustive

platforms: $(VENV)/installed-teach,dev
	sh tools/throwaway_root.sh $(BIN)/pytest tests/platforms/separate_accounts.py
	$(BIN)/pytest tests/platforms/containers.py
	$(BIN)/pytest tests/platforms/windows.py
	$(BIN)/pytest tests/platforms/workbooks.py

benchmark: $(VENV)/installed-teach
	$(BIN)/python tools/benchmark

mutation: $(VENV)/installed-mutation
	$(BIN)/python tools/mutate.py

steadiness: $(VENV)/installed-teach
	$(BIN)/python tools/steadiness.py

versions: $(VENV)/installed-teach,dev
	PATH="$(abspath $(BIN)):$$PATH" sh tools/test_versions.sh

$(VENV)/installed-%: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
