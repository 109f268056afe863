WINDOWS := $(filter Windows_NT,$(OS))
SYSTEM_PYTHON := $(if $(WINDOWS),python,python3)
export PYTHONUTF8 := 1

# Work in the active conda environment, unless that is base; otherwise in .venv.
ifneq ($(filter-out base,$(CONDA_DEFAULT_ENV)),)
PYTHON := $(CONDA_PREFIX)/$(if $(WINDOWS),python.exe,bin/python)
INSTALLED := build/installed-in-$(notdir $(CONDA_PREFIX))
else
PYTHON := .venv/$(if $(WINDOWS),Scripts/python.exe,bin/python)
INSTALLED := .venv/installed
endif

JOBS := 2
PIP := $(PYTHON) -m pip --disable-pip-version-check --quiet
# compat puts the whole checkout on the path, so that notebooks can import scripts/ too.
INSTALL_PACKAGE := $(PIP) install --no-deps --editable . --config-settings editable_mode=compat

NOTEBOOKS := $(sort $(wildcard notebooks/*.ipynb))
EXECUTED := $(NOTEBOOKS:notebooks/%.ipynb=build/executed/%)
PACKAGE := $(wildcard $(addprefix dynregret/,*.py */*.py */*/*.py */*.csv))
TOOLING := $(patsubst %,scripts/%.py,execute kernel parameters publish records series)

# Jobs run side by side, so each gets one BLAS thread.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1

.PHONY: all notebooks executed paper run lab test test-lowest site bench falsify lock clean help

all: paper ## (default) set up, execute notebooks, build figures and paper, print the verdicts
	@$(PYTHON) -m scripts.verdicts

notebooks: $(INSTALLED) ## execute the notebooks that a change affects, JOBS at a time
	@$(MAKE) --no-print-directory --jobs=$(JOBS) executed
	@$(PYTHON) -m scripts.provenance
	@$(PYTHON) -m scripts.claims_page

paper: notebooks ## build paper/paper.pdf
	@$(PYTHON) -m scripts.paper

run: $(INSTALLED) ## other parameters, into build/: make run NOTEBOOK=00_tour WITH="seed=1"
	$(if $(and $(NOTEBOOK),$(WITH)),,$(error usage: make run NOTEBOOK=00_tour WITH="seed=1"))
	@$(PYTHON) -m scripts.execute notebooks/$(basename $(notdir $(NOTEBOOK))).ipynb $(WITH)

lab: $(INSTALLED) ## open the notebooks in JupyterLab
	$(PYTHON) -m jupyterlab --ServerApp.root_dir=. --FileContentsManager.preferred_dir=notebooks

test: $(INSTALLED) ## lint, types, unit tests, and notebooks against their stored outputs
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy
	$(ONE_THREAD) $(PYTHON) -m pytest -q -n $(JOBS)
	$(PYTHON) -m scripts.check notebooks -n $(JOBS)

test-lowest: $(INSTALLED) ## the tests on the oldest versions that pyproject.toml allows
	$(PIP) install uv
	$(PYTHON) -m uv venv --quiet --clear --python $(PYTHON) build/lowest
	$(PYTHON) -m uv pip install --quiet --python build/lowest --resolution lowest-direct \
		--requirement pyproject.toml --extra notebooks --extra test --extra dask
	$(ONE_THREAD) build/lowest/$(if $(WINDOWS),Scripts,bin)/python -m pytest -q -n $(JOBS)

site: $(INSTALLED) ## write the stored notebooks and the docs as static HTML in build/site/
	@$(PYTHON) -m scripts.site

bench: $(INSTALLED) ## install the bench extra and print the benchmarks
	$(PIP) install --editable '.[bench]' --config-settings editable_mode=compat
	$(PYTHON) -m benchmarks

falsify: $(INSTALLED) ## the long search for counterexamples to every claim
	$(ONE_THREAD) $(PYTHON) -m scripts.campaign

lock: $(INSTALLED) ## bring requirements.lock up to date with pyproject.toml
	$(PIP) install uv
	$(PYTHON) -m uv pip compile pyproject.toml --extra notebooks --extra test --extra dask \
		--universal --python-version 3.11 --no-header --no-annotate --quiet -o requirements.lock

clean: ## remove build/ and the caches, so that the next make executes everything
	rm -rf build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find benchmarks dynregret scripts tests -name __pycache__ -prune -exec rm -rf {} +

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-12s %s\n", $$1, $$2}' Makefile

.venv/pyvenv.cfg:
	@$(SYSTEM_PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11+ is needed")'
	$(SYSTEM_PYTHON) -m venv .venv

.venv/installed: requirements.lock pyproject.toml | .venv/pyvenv.cfg
	$(PIP) install --requirement requirements.lock
	$(INSTALL_PACKAGE)
	@touch $@

build/installed-in-%: environment.yml pyproject.toml
	$(INSTALL_PACKAGE)
	@mkdir -p build && touch $@

executed: $(EXECUTED)
	@:

build/executed/%: notebooks/%.ipynb $(PACKAGE) $(TOOLING) $(INSTALLED)
	@$(PYTHON) -m scripts.execute $< --stamp $@

-include $(EXECUTED:=.d)
