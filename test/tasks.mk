# The targets that set up all they need: demo, psql, lint, bench, and those that start with test.

JOBS = $(shell getconf _NPROCESSORS_ONLN)
SUBMAKE = $(MAKE) --no-print-directory -j$(JOBS)
WITH_SERVER = PG_CONFIG='$(PG_CONFIG)' test/tools/with-server
# The distribution's, which sees the distribution's pytest and psycopg.
SYSTEM_PYTHON = /usr/bin/python3
HAS_CONDA = $(shell command -v micromamba mamba conda)

.PHONY: packages demo psql test test-server test-python test-versions test-assertions test-beside \
	test-all lint format newest-python peers backtesters bench lint-cpp

include test/arm.mk
include test/fuzz/tasks.mk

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
	@$(MAKE) --no-print-directory test-server
	@$(MAKE) --no-print-directory test-python
	@$(MAKE) --no-print-directory test-workbench
# These compare with other libraries on real prices, and are skipped above for want of either.
ifneq ($(and $(wildcard ../shared/data),$(HAS_CONDA)),)
	@$(SUBMAKE) -s peers
	@$(SUBMAKE) -s backtesters
	@$(WITH_SERVER) build/peers/bin/python -m pytest test/integration/tests/language/test_against_*.py
	@$(WITH_SERVER) build/backtesters/bin/python -m pytest test/integration/tests/backtests/test_against_peers.py
endif

test-server:
	@$(SUBMAKE) -s all
	@$(WITH_SERVER) $(MAKE) --no-print-directory installcheck \
		|| { cat build/*/regression.diffs; exit 1; }
	@$(WITH_SERVER) $(SYSTEM_PYTHON) -m pytest --numprocesses=$$(($(JOBS) + 1)) test/integration $(PYTEST)

# The package, with the distribution's pandas and psycopg, and then with the newest and with Polars.
test-python:
	@test/tools/install-packages build test
	@$(SUBMAKE) -s all
	@$(WITH_SERVER) $(SYSTEM_PYTHON) -m pytest python
ifneq ($(HAS_CONDA),)
	@$(SUBMAKE) -s newest-python
	@$(WITH_SERVER) build/python/bin/python -m pytest python
endif

# The tests of the language, the client and its drivers give the same on every server.
SERVER_TESTS = not (clients or test_actions or test_archives or test_differential or test_formats or test_graphs \
	or test_indicators or test_load_command or test_returns or test_stable_values)
ON_OTHER_SERVER = make --no-print-directory test-server PYTEST='$(or $(PYTEST),-k "$(SERVER_TESTS)")'

# With conda-forge's builds. pg_upgrade starts from its 15, since the system's may have been released
# later, and then store what they cannot restore.
VERSIONS = $(filter-out $(MAJORVERSION),15 18)
test-versions:
	@test/tools/install-packages build test
	@for version in $(VERSIONS); do \
		test/tools/with-version 15 test/tools/with-version $$version $(ON_OTHER_SERVER) || exit; \
	done

test-assertions:
	@test/tools/install-packages build test assertions
	@test/tools/with-version assertions $(ON_OTHER_SERVER)

# These two extensions hook the executor as Mimsy does, and time every plan.
test-beside:
	@test/tools/install-packages build test
	@MIMSY_SETTINGS="$$(printf '%s\n' "shared_preload_libraries = 'pg_stat_statements, auto_explain'" \
		'pg_stat_statements.track = all' 'auto_explain.log_min_duration = 0' \
		'auto_explain.log_analyze = on' 'auto_explain.log_timing = off')" $(ON_OTHER_SERVER)

test-all:
	@for target in test 'test-versions VERSIONS=16 PYTEST=-q' 'test-versions VERSIONS=17 PYTEST=-q' \
		'test-versions PYTEST=-q' test-assertions test-beside test-sanitized fuzz test-arm \
		'all APART=yes' deb 'lint ANALYSER_STEPS=225000'; do \
		$(MAKE) --no-print-directory $$target || exit; \
	done

newest-python:
	@test/tools/conda-env build/python pandas polars pyarrow-core libparquet psycopg pytest pip \
		setuptools ipykernel nbclient mypy pandas-stubs

peers:
	@test/tools/conda-env build/peers python=3.12 numpy ta-lib bottleneck polars python-duckdb \
		pandas pyarrow psycopg pytest numba

# These are kept apart, since a mirror of conda-forge may have no Python for both vectorbt and TA-Lib.
backtesters:
	@test/tools/conda-env build/backtesters python=3.13 vectorbt bt psycopg pytest

bench: packages peers backtesters
	@$(SUBMAKE) -s all
	@PYTHONPATH=test/integration:python/src $(WITH_SERVER) build/peers/bin/python test/bench/run.py \
		--vectorbt build/backtesters/bin/python $(BENCH)

CLANG_FORMATTED = $(shell find include src test -name '*.h' -o -name '*.cpp' -o -name '*.java')
SHELL_FILES = .ci/run packaging/deb test/demo/run test/releases/write $(wildcard test/tools/*)
RUFF = PATH="$$PATH:build/ruff/bin" ruff

lint:
	@test/tools/install-packages build test lint node
	@command -v ruff > /dev/null || test/tools/conda-env build/ruff ruff
	test/tools/check-layers $(PURE_FOLDERS) $(HOSTED_FOLDERS) session client workbench
	clang-format --dry-run --Werror $(CLANG_FORMATTED)
	javac -Xlint:all -Werror -d build/lint test/integration/tests/clients/*.java
	shellcheck $(SHELL_FILES)
	$(RUFF) check test python
	$(RUFF) format --check test python
	@$(SUBMAKE) -s newest-python
	cd python && ../build/python/bin/mypy
	@$(SUBMAKE) -s lint-workbench
	@$(SUBMAKE) -s lint-cpp

# How far Clang's analyser follows each function. Its own default, which test-all uses, takes thrice as long.
ANALYSER_STEPS = 20000
LINTED = build/lint/$(ANALYSER_STEPS)

lint-cpp: $(patsubst %.cpp,$(LINTED)/%.ok,\
	$(call units,$(HOSTED) $(UNIT) $(PURE) $(CLIENT) $(WORKBENCH) $(FUZZ))\
	$(wildcard test/integration/tests/*/*.cpp))

$(LINTED)/%.ok: LINT_FLAGS = $(MIMSY_CXXFLAGS) $(SERVER_INCLUDES) $(WORKBENCH_FLAGS) -DMIMSY_VERSION='""'
$(LINTED)/%.ok: %.cpp .clang-tidy
	@mkdir -p $(@D)
	$(CXX) $(LINT_FLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	clang-tidy --quiet $< -- $(LINT_FLAGS) \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_STEPS) 2> /dev/null
	@touch $@

format: $(NODE_MODULES)
	clang-format -i $(CLANG_FORMATTED)
	$(RUFF) format test python
	cd workbench && npm run --silent format
