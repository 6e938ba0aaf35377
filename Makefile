EXTENSION = mimsy
MIMSY_VERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" mimsy.control)
PG_CONFIG ?= pg_config

# A folder may include only those that come before it. The pure ones are compiled without PostgreSQL's
# include path, so they cannot come to need it.
PURE_FOLDERS = common series packing sinks market backtest engine language english feed chart
HOSTED_FOLDERS = pg fastarray catalog sources shards executor loading functions
PURE = $(wildcard $(PURE_FOLDERS:%=src/%/*.cpp))
HOSTED = $(wildcard $(HOSTED_FOLDERS:%=src/%/*.cpp))
SESSION = $(wildcard src/session/*.cpp)
CLIENT = $(wildcard src/client/*.cpp) $(SESSION)
UNIT = $(wildcard test/unit/*.cpp)

# A folder's files are compiled as one, since most of the time goes on the headers that they share.
# Highway's kernels include themselves once for each CPU, and so stay apart, as do each program's
# start and the allocator. `make APART=yes` keeps every file apart, which is quicker after a change to one.
ALONE := $(shell grep -rlE 'foreach_target|^int main|^void fuzz|operator new' \
	--include='*.cpp' src test)
together = $(if $(APART),,$(filter-out $(ALONE),$(1)))
# Clang's analyser follows a .cpp file that is included only into one whose name starts so.
units = $(filter-out $(call together,$(1)),$(1)) \
	$(patsubst %/,build/units/%/UnifiedSource.cpp,$(sort $(dir $(call together,$(1)))))
objects = $(patsubst %.cpp,$(1)/%.o,$(call units,$(2)))

# Each release of PostgreSQL has objects of its own.
MIMSY_OBJECTS ?= build
ASSERTIONS := $(findstring -cassert,$(shell $(PG_CONFIG) --configure 2> /dev/null))
SERVER_OBJECTS = $(MIMSY_OBJECTS)/pg$(VERSION)$(ASSERTIONS)
UPGRADES = $(patsubst sql/upgrade/%,build/upgrade/mimsy--%,$(wildcard sql/upgrade/*.sql))

MODULE_big = mimsy
OBJS = $(call objects,$(SERVER_OBJECTS),$(HOSTED)) $(call objects,$(MIMSY_OBJECTS),$(PURE))
DATA = $(wildcard library/*.mimsy)
DATA_built = build/mimsy--$(MIMSY_VERSION).sql $(UPGRADES)
SCRIPTS_built = build/mimsy build/mimsy-serve
LIBRARIES = -lhwy_contrib -lhwy -lxxhash -lfmt
SHLIB_LINK = -Wl,--version-script=src/functions/exports.map $(LIBRARIES) -lpq -pthread -lstdc++ -lm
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
MIMSY_CXXFLAGS = -std=c++20 -O2 -ftree-vectorize -g1 -fPIC -fvisibility=hidden -fno-plt -ffp-contract=off \
	-fno-strict-aliasing -fwrapv -Wall -Wextra -Iinclude -I. $(KERNEL_TARGETS) $(COPT)
# The kernels need to know a vector's width when they are compiled, so on ARM they use NEON and not SVE.
KERNEL_TARGETS = -DHWY_DISABLED_TARGETS='(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)'
SERVER_INCLUDES = -isystem $(includedir_server) -isystem $(includedir) \
	-idirafter include/mimsy/pg/fallback

define COMPILE
@mkdir -p $(@D)
@echo 'Compiling $(patsubst build/units/%/UnifiedSource.cpp,%,$<)'
@$(CXX) $(MIMSY_CXXFLAGS) $(INCLUDES) -MMD -MP -c $< -o $@
endef

# Writes the output of a command to the target, unless the target has it already.
UPDATE_WITH = mkdir -p $(@D) && { $(1) | cmp -s - $@ || $(1) > $@; }

.PRECIOUS: build/units/%/UnifiedSource.cpp
build/units/%/UnifiedSource.cpp: FORCE
	@$(call UPDATE_WITH,printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' \
		$(call together,$(sort $(wildcard $*/*.cpp))))

build/%.o: %.cpp
	$(COMPILE)

$(SERVER_OBJECTS)/%.o: INCLUDES = $(SERVER_INCLUDES)
$(SERVER_OBJECTS)/%.o: %.cpp
	$(COMPILE)

# Switching servers links the library again.
mimsy.so: build/server
build/server: FORCE
	@$(call UPDATE_WITH,echo '$(bindir) $(OBJS)')

$(call objects,build,$(CLIENT)): INCLUDES = -idirafter $(includedir) -DMIMSY_VERSION='"$(MIMSY_VERSION)"'

build/mimsy--$(MIMSY_VERSION).sql: $(sort $(wildcard sql/install/*.sql))
	@mkdir -p $(@D)
	cat $^ > $@

# A line "-- include FILE" in an upgrade script stands for that file.
build/upgrade/mimsy--%.sql: sql/upgrade/%.sql $(wildcard sql/install/*.sql)
	@mkdir -p $(@D)
	awk '/^-- include / { while ((getline line < $$3) > 0) print line; next } { print }' $< > $@

build/pure.a: $(call objects,build,$(PURE))
	rm -f $@ && $(AR) rcs $@ $^

build/mimsy: $(call objects,build,$(CLIENT)) build/pure.a
	$(CXX) $(COPT) $^ -pthread -ledit -lpqxx -lpq -lz -lzip -lexpat $(LIBRARIES) -o $@

build/unit: $(call objects,build,$(UNIT) $(PURE))
	$(CXX) $(COPT) $^ -lgtest_main -lgmock -lgtest $(LIBRARIES) -o $@

-include $(shell find $(addprefix build/,build src test pg* sanitized arm/build arm/src lint) -name '*.d' 2> /dev/null)

include workbench/tasks.mk
include packaging/tasks.mk
include test/tasks.mk

.PHONY: FORCE
