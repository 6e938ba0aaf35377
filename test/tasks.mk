# The targets that set up all they need: demo, psql, test, lint and bench.

JOBS = $(shell getconf _NPROCESSORS_ONLN)
SUBMAKE = $(MAKE) --no-print-directory -j$(JOBS)
WITH_SERVER = PG_CONFIG='$(PG_CONFIG)' test/tools/with-server
# The distribution's, which sees the distribution's pytest and psycopg.
SYSTEM_PYTHON = /usr/bin/python3

.PHONY: packages demo psql test lint format peers bench lint-cpp

packages:
	@test/tools/install-packages build

demo: packages
	@$(SUBMAKE) -s all
	@$(WITH_SERVER) test/demo/run

psql: packages
	@$(SUBMAKE) -s all
	@$(WITH_SERVER) test/demo/run --prompt

test:
	@test/tools/install-packages build test node browser
	@$(SUBMAKE) -s all build/unit
	build/unit --gtest_brief=1
	@$(WITH_SERVER) $(MAKE) --no-print-directory installcheck \
		|| { cat build/*/regression.diffs; exit 1; }
	@$(WITH_SERVER) $(SYSTEM_PYTHON) -m pytest test/integration
	@$(MAKE) --no-print-directory test-workbench
# These compare with TA-Lib and pandas on real prices, and are skipped above for want of either.
ifneq ($(and $(wildcard ../shared/data),$(shell command -v micromamba mamba conda)),)
	@$(SUBMAKE) -s peers
	@$(WITH_SERVER) build/peers/bin/python -m pytest test/integration/test_against_*.py
endif

peers:
	@test/tools/conda-env build/peers python=3.12 numpy ta-lib bottleneck polars python-duckdb \
		pandas pyarrow psycopg pytest

bench: packages peers
	@$(SUBMAKE) -s all
	@$(WITH_SERVER) build/peers/bin/python test/bench/run.py $(BENCH)

CPP_FILES = $(shell find include src test -name '*.h' -o -name '*.cpp')
SHELL_FILES = .ci/run test/demo/run $(wildcard test/tools/*)
RUFF = PATH="$$PATH:build/ruff/bin" ruff

lint:
	@test/tools/install-packages build test lint node
	@command -v ruff > /dev/null || test/tools/conda-env build/ruff ruff
	clang-format --dry-run --Werror $(CPP_FILES)
	shellcheck $(SHELL_FILES)
	$(RUFF) check test
	$(RUFF) format --check test
	@$(SUBMAKE) -s lint-workbench
	@$(SUBMAKE) -s lint-cpp

lint-cpp: $(patsubst %.cpp,build/lint/%.ok,$(PURE) $(HOSTED) $(CLIENT) $(WORKBENCH) $(UNIT))

# The object file stands for the source and every header that it includes.
build/lint/%.ok: LINT_FLAGS = $(MIMSY_CXXFLAGS) $(SERVER_INCLUDES) $(WORKBENCH_FLAGS) -DMIMSY_VERSION='""'
build/lint/%.ok: build/%.o .clang-tidy
	$(CXX) $(LINT_FLAGS) -Werror -fsyntax-only $*.cpp
	clang-tidy --quiet $*.cpp -- $(LINT_FLAGS) 2> /dev/null
	@mkdir -p $(@D) && touch $@

format: $(NODE_MODULES)
	clang-format -i $(CPP_FILES)
	$(RUFF) format test
	cd workbench && npm run --silent format
