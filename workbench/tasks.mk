# The workbench: its server, which every build has, and its page, which alone needs Node.js.

WORKBENCH = $(wildcard src/workbench/*.cpp)
PAGE = $(addprefix build/workbench/,index.html icon.svg main.js main.css licenses.txt)
PAGE_FOLDER = $(datadir)/mimsy-workbench
NODE_MODULES = workbench/node_modules/.package-lock.json

# The server finds the page from its own place. Debian's cpp-httplib needs the flags it was built with.
WORKBENCH_FLAGS = $(shell pkg-config --cflags cpp-httplib) \
	-DMIMSY_PAGE_FROM_PROGRAMS='"$(shell realpath -ms --relative-to='$(bindir)' '$(PAGE_FOLDER)')"'

ALONE += src/workbench/page.cpp
build/src/workbench/page.o: build/server
$(call objects,build,$(WORKBENCH)): INCLUDES = -idirafter $(includedir) $(WORKBENCH_FLAGS)

# The server opens files with the client's code.
build/mimsy-serve: $(call objects,build,$(WORKBENCH) $(filter-out %/main.cpp,$(CLIENT))) build/pure.a
	$(CXX) $(COPT) $^ -pthread $(shell pkg-config --libs cpp-httplib libcrypto) \
		-ledit -lpqxx -lpq -lz -lzip -lexpat $(LIBRARIES) -o $@

.PHONY: workbench install-workbench uninstall-workbench test-workbench lint-workbench

workbench: $(PAGE)

$(NODE_MODULES): workbench/package.json workbench/package-lock.json
	cd workbench && npm ci --no-audit --no-fund --loglevel=error

$(PAGE) &: $(NODE_MODULES) $(shell find workbench/src -type f)
	cd workbench && npm run --silent build
	cd workbench/node_modules && tail -n +1 $$(npm ls --prefix=.. --omit=dev --all --parseable \
		| sed -n 's|.*/node_modules/\(.*\)|\1/LICENSE|p') > ../../build/workbench/licenses.txt
	touch $(PAGE)

install: install-workbench
install-workbench:
	@if [ -f build/workbench/main.js ]; then \
		$(MKDIR_P) '$(DESTDIR)$(PAGE_FOLDER)' && $(INSTALL_DATA) $(PAGE) '$(DESTDIR)$(PAGE_FOLDER)'; \
	else echo 'The page of "mimsy serve" is left out. To have it, first run "make workbench".'; fi

uninstall: uninstall-workbench
uninstall-workbench:
	rm -rf '$(DESTDIR)$(PAGE_FOLDER)'

# Only a registry that is out of reach excuses the tests.
test-workbench: all
	@if $(MAKE) -s $(NODE_MODULES); then \
		$(MAKE) -s workbench && $(WITH_SERVER) npm --prefix workbench --silent test; \
	elif command -v npm > /dev/null && ! npm ping --fetch-retries=0 > /dev/null 2>&1; then \
		echo 'SKIPPED test-workbench: the npm registry cannot be reached'; \
	else exit 1; fi

lint-workbench: $(NODE_MODULES)
	cd workbench && npm run --silent lint
