PYTHON ?= python3
BIN := .venv/bin
FOLDERS := $(shell find app dsl engine library plugins -type d -not -name __pycache__)
PEERS := .venv/peers

.PHONY: demo test lint example bench accuracy

demo: .venv/with-nothing
	$(BIN)/skygram demo -o demo

test: .venv/with-test
	$(BIN)/pytest -n auto

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p skygram
	$(BIN)/mypy examples/contest/skygram_contest
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings

# From a wheel and outside the checkout, as a user would have it, with the example plugin beside it.
example:
	$(PYTHON) -m venv --clear .venv/example
	.venv/example/bin/pip install --quiet '.[testing]' ./examples/contest
	cd .venv/example && bin/skygram demo
	cd examples/contest && ../../.venv/example/bin/pytest

bench: .venv/with-test $(addprefix $(PEERS)/,pyacmi bluesky depccg ruptures traffic rtamt)
	export SKYGRAM_PYACMI=$(PEERS)/pyacmi/bin/python SKYGRAM_BLUESKY=$(PEERS)/bluesky/bin/python \
	  SKYGRAM_DEPCCG=$(PEERS)/depccg/bin/python SKYGRAM_RUPTURES=$(PEERS)/ruptures/bin/python \
	  SKYGRAM_TRAFFIC=$(PEERS)/traffic/bin/python SKYGRAM_RTAMT=$(PEERS)/rtamt/bin/python; \
	for script in commands reading parsing simulation temporal studies page; do $(BIN)/python benchmarks/$$script.py || exit; done

accuracy: .venv/with-test
	for script in recordings simulated tracks missions templates 'templates --sensor radar' 'templates --outside' 'debriefs flown' \
	  'debriefs simulated' fitting specifications; do \
	  set -- $$script; name=$$1; shift; $(BIN)/python benchmarks/$$name.py "$$@" || exit; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

# A strict editable install links each file, so it is made again when a folder gains or loses one.
.venv/with-%: pyproject.toml $(FOLDERS) | $(BIN)/python
	$(BIN)/pip install --quiet -e '.$(if $(filter nothing,$*),,[$*])' --config-settings editable_mode=strict
	touch $@

# Each peer has an environment of its own, since several clash with skygram's dependencies.
pyacmi = pyacmi==1.2.4 constantly
bluesky = bluesky-simulator==1.1.1
depccg = setuptools wheel cython numpy tqdm && $@/bin/pip install --quiet --no-deps --no-build-isolation depccg==3.0.0
ruptures = --only-binary :all: ruptures==1.1.10
traffic = traffic==2.13 'pandas<3'
rtamt = rtamt==0.4.10

$(PEERS)/%:
	$(PYTHON) -m venv $@
	{ $@/bin/pip install --quiet $($*); } || { rm -r $@; exit 1; }
