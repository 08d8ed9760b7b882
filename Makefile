PYTHON ?= python3
BIN := .venv/bin
CORPUS ?= sample
CORPUS_ARGUMENTS = "$(CORPUS)" $(if $(MIN_COUNT),--min-count $(MIN_COUNT))
INSTALL = $(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable
PYTEST = $(BIN)/pytest --numprocesses 2 --no-loadscope-reorder

# For the Java and Maven that `setup` may link there.
export PATH := $(PATH):$(CURDIR)/$(BIN)
# pip compiles nothing, so each module's bytecode must be kept when it is first imported.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup neo4j browser demo docs test test-slow test-all lint test-install test-encoder test-neo4j-2026 bench

setup: .venv/installed neo4j ## Install the package, its tools and Neo4j

.venv/runnable: pyproject.toml constraints.txt
	.ci/make-venv $(PYTHON)
	$(INSTALL) .
	touch $@

.venv/installed: .venv/runnable
	$(INSTALL) ".[dev]"
	touch $@

.venv/mkdocs: .venv/runnable
	$(INSTALL) ".[docs]"
	touch $@

neo4j: .venv/runnable
	@.ci/get-maven || echo "Maven could not be fetched, so Neo4j will come from its official archive."
	$(BIN)/rhg-graph db install

browser: .venv/installed
	@.ci/get-browser

demo: neo4j ## Map the sample of news by topic, and draw it as a page
	$(BIN)/rhg-graph run sample-news --documents --replace --output sample-map.html
	$(BIN)/rhg-graph similar sample-news --text "cricket test match" --top 5
	@echo "Open $(CURDIR)/sample-map.html in a browser."
	@echo "To go on, run '. .venv/bin/activate', which puts rhg-graph on your PATH."

docs: .venv/mkdocs ## Build the manual as a site, with a reference generated from the code
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build
	@echo "Open $(CURDIR)/site/index.html, or run '$(BIN)/mkdocs serve' to search it too."

test: setup browser ## Run all but the slow tests, on a real Neo4j
	$(PYTEST) --dist loadfile -m "not slow"

test-slow: setup browser ## Run the slow tests, tiny benchmarks, and the job from an installed wheel
	$(PYTEST) --dist worksteal -m slow
	.ci/check-install wheel

test-all: setup browser ## Run the quick and the slow tests together, on the same servers
	$(PYTEST) --dist loadfile --durations 25

test-install: setup ## Install from a wheel and from git, outside the checkout, and run each
	.ci/check-install wheel
	.ci/check-install git

test-encoder: setup ## The test of --encoder, which installs PyTorch and fetches a model
	$(BIN)/pip install --quiet --editable ".[encoder]"
	$(BIN)/pytest tests/documents/with_a_model.py

test-neo4j-2026: setup browser ## The store's tests on a newer Neo4j, in a home of their own
	RHG_GRAPH_NEO4J_VERSION=2026.05.0 RHG_GRAPH_TEST_HOME= $(BIN)/pytest \
		tests/store tests/cli tests/formats

bench: setup ## Time each job beside its peer: make bench CORPUS=FILE [MIN_COUNT=N] [NETWORKS=FILES] [DOCUMENTS="FILE CLASS_FIELD"]
	$(INSTALL) ".[bench]"
	$(BIN)/python -m benchmarks.counting $(CORPUS_ARGUMENTS)
	$(BIN)/python -m benchmarks.rhg
	$(BIN)/python -m benchmarks.matching $(CORPUS_ARGUMENTS)
	$(BIN)/python -m benchmarks.topics "$(CORPUS)"
	$(if $(DOCUMENTS),$(BIN)/python -m benchmarks.documents topics $(DOCUMENTS))
	$(if $(DOCUMENTS),$(BIN)/python -m benchmarks.documents map $(DOCUMENTS))
	$(BIN)/python -m benchmarks.documents scale
	$(BIN)/python -m benchmarks.networks $(NETWORKS)
	$(BIN)/python -m benchmarks.prediction $(NETWORKS)
	$(BIN)/python -m benchmarks.network_kinds time 10000
	$(BIN)/python -m benchmarks.features
	$(BIN)/python -m benchmarks.store $(CORPUS_ARGUMENTS)
	$(BIN)/python -m benchmarks.end_to_end $(CORPUS_ARGUMENTS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint --rules-include=no-undef rhg_graph/plotting/page
	$(BIN)/mypy
