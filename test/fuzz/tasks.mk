# Fuzzing, and the server's tests under AddressSanitizer and UndefinedBehaviorSanitizer.

FUZZ = $(wildcard test/fuzz/*.cpp)
FUZZERS = $(FUZZ:test/fuzz/%.cpp=build/fuzz/%)
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: fuzz test-sanitized

fuzz:
	@test/tools/install-packages build fuzz
	@$(SUBMAKE) -s $(FUZZERS)
	$(SYSTEM_PYTHON) test/fuzz/run.py $(if $(SECONDS_EACH),--seconds=$(SECONDS_EACH)) $(FUZZERS)

# PostgreSQL itself is not instrumented, and frees little before it exits. It is conda-forge's, since
# one of the libraries of Debian's deadlocks in gettext when the sanitizer is preloaded.
test-sanitized:
	@test/tools/install-packages build test fuzz
	ASAN_OPTIONS=detect_leaks=0:alloc_dealloc_mismatch=0 \
		MIMSY_PRELOAD=$$(clang++ -print-file-name=libclang_rt.asan-$$(uname -m).so) \
		MIMSY_OBJECTS=build/sanitized test/tools/with-version 18 make --no-print-directory test-server

build/sanitized/%.o: override CXX = clang++
build/sanitized/%.o: MIMSY_CXXFLAGS := $(filter-out -fwrapv,$(MIMSY_CXXFLAGS)) -O1 \
	$(SANITIZERS) -fsanitize=fuzzer-no-link -DMIMSY_SANITIZED -D_GLIBCXX_ASSERTIONS
build/sanitized/%.o: %.cpp
	$(COMPILE)

$(FUZZERS): build/fuzz/%: build/sanitized/test/fuzz/%.o $(call objects,build/sanitized,$(PURE))
	@mkdir -p $(@D)
	clang++ $(SANITIZERS) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@
