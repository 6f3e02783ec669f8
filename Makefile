# `make` builds everything and `make test` runs the tests. Each first sets up .venv/.
CONDA ?= $(shell command -v micromamba || command -v conda || echo "$${MAMBA_EXE:-$$CONDA_EXE}")
PYTHON ?= python3
READY := .venv/.ready
IN_ENV := PATH="$$PWD/.venv/bin:$$PATH"

.PHONY: all test test-slow lint benchmarks clean

all: $(READY)
	$(IN_ENV) snakemake
	@echo; echo "The reports are in $$PWD/reports:"; ls reports/*.html reports/*.pdf reports/*.docx
	@echo "The site starts at reports/site/index.html."

test: $(READY)
	$(IN_ENV) pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

# The Slurm plugin is not in the usual environment, since it slows every start of Snakemake.
test-slow: $(READY)
	.venv/bin/python -m pip install --quiet --constraint requirements.txt snakemake-executor-plugin-slurm==2.8.0
	$(IN_ENV) pytest -m slow

lint: $(READY)
	$(IN_ENV) ruff check .
	$(IN_ENV) ruff format --check .
	$(IN_ENV) snakefmt --check Snakefile workflow
	$(IN_ENV) lint-imports
	$(IN_ENV) mypy

benchmarks: $(READY)
	$(IN_ENV) python -m benchmarks

# Leaves data/ alone: the hand-ins and overrides are there.
clean:
	rm -rf results logs .snakemake reports/site reports/*.html reports/*.pdf reports/*.docx

$(READY): environment.yml requirements.txt pyproject.toml
	rm -rf .venv
ifneq ($(CONDA),)
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA)" env create --quiet --prefix "$$PWD/.venv" --file environment.yml
	.venv/bin/python -m pip install --quiet --no-deps --editable .
else
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.txt --editable .
endif
	touch $@
