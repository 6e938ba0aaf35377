EXTENSION = mimsy
MIMSY_VERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" mimsy.control)
PG_CONFIG ?= pg_config

# These folders are compiled without PostgreSQL's include path, so they cannot come to need it.
PURE = $(wildcard $(addsuffix /*.cpp,src/common src/series src/packing src/language src/feed src/chart))
HOSTED = $(wildcard src/fastarray/*.cpp src/postgres/*.cpp src/postgres/*/*.cpp src/shards/*.cpp)
CLIENT = $(wildcard src/client/*.cpp)
UNIT = $(wildcard test/unit/*.cpp)

# Each release of PostgreSQL has objects of its own.
MIMSY_OBJECTS ?= build
SERVER_OBJECTS = $(MIMSY_OBJECTS)/pg$(VERSION)
UPGRADES = $(patsubst sql/upgrade/%,build/upgrade/mimsy--%,$(wildcard sql/upgrade/*.sql))

MODULE_big = mimsy
OBJS = $(PURE:%.cpp=$(MIMSY_OBJECTS)/%.o) $(HOSTED:%.cpp=$(SERVER_OBJECTS)/%.o)
DATA_built = build/mimsy--$(MIMSY_VERSION).sql $(UPGRADES)
SCRIPTS_built = build/mimsy build/mimsy-serve
LIBRARIES = -lhwy_contrib -lhwy -lxxhash -lfmt
SHLIB_LINK = $(LIBRARIES) -lstdc++ -lm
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

# PGXS names the compilers that built the server, and their flags. They may not be installed.
ifeq ($(shell command -v $(firstword $(CXX))),)
CC = cc
CXX = c++
AR = ar
override CFLAGS = $(COPT)
endif

# Contracting a * b + c would make answers depend on the CPU.
MIMSY_CXXFLAGS = -std=c++20 -O2 -ftree-vectorize -g -fPIC -fvisibility=hidden -fno-plt -ffp-contract=off \
	-fno-strict-aliasing -fwrapv -Wall -Wextra -Iinclude -I. $(COPT)
SERVER_INCLUDES = -isystem $(includedir_server) -isystem $(includedir) \
	-idirafter include/mimsy/postgres/fallback

define COMPILE
@mkdir -p $(@D)
$(CXX) $(MIMSY_CXXFLAGS) $(INCLUDES) -MMD -MP -c $< -o $@
endef

build/%.o: %.cpp
	$(COMPILE)

$(SERVER_OBJECTS)/%.o: INCLUDES = $(SERVER_INCLUDES)
$(SERVER_OBJECTS)/%.o: %.cpp
	$(COMPILE)

# Switching servers links the library again.
mimsy.so: build/server
build/server: FORCE
	@mkdir -p $(@D)
	@echo '$(bindir) $(SERVER_OBJECTS)' | cmp -s - $@ || echo '$(bindir) $(SERVER_OBJECTS)' > $@

$(CLIENT:%.cpp=build/%.o): INCLUDES = -isystem $(includedir) -DMIMSY_VERSION='"$(MIMSY_VERSION)"'

build/mimsy--$(MIMSY_VERSION).sql: $(sort $(wildcard sql/install/*.sql))
	@mkdir -p $(@D)
	cat $^ > $@

# Every upgrade also makes the functions for any new operations.
build/upgrade/mimsy--%.sql: sql/upgrade/%.sql sql/install/22_operations.sql
	@mkdir -p $(@D)
	cat $^ > $@

build/pure.a: $(PURE:%.cpp=build/%.o)
	rm -f $@ && $(AR) rcs $@ $^

build/mimsy: $(CLIENT:%.cpp=build/%.o) build/pure.a
	$(CXX) $(COPT) $^ -pthread -ledit -lpqxx -lpq -lz $(LIBRARIES) -o $@

build/unit: $(UNIT:%.cpp=build/%.o) $(PURE:%.cpp=build/%.o)
	$(CXX) $(COPT) $^ -lgtest_main -lgmock -lgtest $(LIBRARIES) -o $@

-include $(OBJS:.o=.d) $(patsubst %.cpp,build/%.d,$(PURE) $(CLIENT) $(UNIT))

include workbench/tasks.mk
include packaging/tasks.mk
include test/tasks.mk

.PHONY: FORCE
