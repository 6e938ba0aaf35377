EXTENSION = mimsy
MIMSY_VERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" mimsy.control)
PG_CONFIG ?= pg_config

# These folders are compiled without PostgreSQL's include path, so they cannot come to need it.
PURE = $(wildcard $(addsuffix /*.cpp,src/common src/series src/packing src/language src/feed src/chart))
HOSTED = $(wildcard src/fastarray/*.cpp src/postgres/*.cpp)
CLIENT = $(wildcard src/client/*.cpp)
UNIT = $(wildcard test/unit/*.cpp)

MODULE_big = mimsy
OBJS = $(PURE:%.cpp=build/%.o) $(HOSTED:%.cpp=build/%.o)
DATA_built = build/mimsy--$(MIMSY_VERSION).sql
SCRIPTS_built = build/mimsy build/mimsy-serve
SHLIB_LINK = -lhwy_contrib -lhwy -lxxhash -lfmt -lstdc++ -lm
REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --outputdir=build/regress --load-extension=mimsy --encoding=UTF8 --no-locale
ISOLATION = $(sort $(basename $(notdir $(wildcard specs/*.spec))))
ISOLATION_OPTS = --outputdir=build/isolation --load-extension=mimsy
EXTRA_CLEAN = build workbench/node_modules
override with_llvm = no

# On a new machine there is no PGXS until `make demo` or `make test` has installed it.
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifdef PGXS
include $(PGXS)
else
all install:
	$(error PostgreSQL's development files are missing; "make packages" installs them)
endif

# Contracting a * b + c would make answers depend on the CPU.
MIMSY_CXXFLAGS = -std=c++20 -O2 -ftree-vectorize -g -fPIC -fvisibility=hidden -fno-plt -ffp-contract=off \
	-fno-strict-aliasing -fwrapv -Wall -Wextra -Iinclude -I. $(COPT)
SERVER_INCLUDES = -isystem $(includedir_server) -isystem $(includedir)

build/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) $(MIMSY_CXXFLAGS) $(INCLUDES) -MMD -MP -c $< -o $@

$(HOSTED:%.cpp=build/%.o): INCLUDES = $(SERVER_INCLUDES)
$(HOSTED:%.cpp=build/%.o): build/server-version
$(CLIENT:%.cpp=build/%.o): INCLUDES = -isystem $(includedir) -DMIMSY_VERSION='"$(MIMSY_VERSION)"'

# Changes only with PG_CONFIG, so that switching servers rebuilds what depends on one.
build/server-version: FORCE
	@mkdir -p build
	@echo '$(includedir_server)' | cmp -s - $@ || echo '$(includedir_server)' > $@

build/mimsy--$(MIMSY_VERSION).sql: $(sort $(wildcard sql/install/*.sql))
	@mkdir -p build
	cat $^ > $@

build/pure.a: $(PURE:%.cpp=build/%.o)
	rm -f $@ && $(AR) rcs $@ $^

build/mimsy: $(CLIENT:%.cpp=build/%.o) build/pure.a
	$(CXX) $(COPT) $^ -pthread -ledit -lpqxx -lpq -lz -lhwy_contrib -lhwy -lxxhash -lfmt -o $@

build/unit: $(UNIT:%.cpp=build/%.o) $(PURE:%.cpp=build/%.o)
	$(CXX) $(COPT) $^ -lgtest_main -lgmock -lgtest -lhwy_contrib -lhwy -lxxhash -lfmt -o $@

-include $(patsubst %.cpp,build/%.d,$(PURE) $(HOSTED) $(CLIENT) $(UNIT))

include workbench/tasks.mk
include test/tasks.mk

.PHONY: FORCE
