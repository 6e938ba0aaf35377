# The unit tests for ARM64, compiled here and run under qemu. The server's code is only compiled.

ARM_ROOT = build/arm/root
ARM_LIBRARIES = $(abspath $(ARM_ROOT))/usr/lib/aarch64-linux-gnu
ARM_PACKAGES = $(shell dpkg-query -W -f '$${Depends}' libfmt-dev | cut -d ' ' -f 1) \
	libfmt-dev libgmock-dev libgtest-dev libhwy1 libhwy-dev libxxhash0 libxxhash-dev

.PHONY: test-arm

test-arm:
	@test/tools/install-packages build test arm
	@$(SUBMAKE) -s build/arm/unit $(call objects,build/arm,$(HOSTED))
	qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(ARM_LIBRARIES) build/arm/unit --gtest_brief=1

# The packages are unpacked here, so that the system gains no second architecture.
$(ARM_ROOT):
	mkdir -p $@.new && cd $@.new && ARCHITECTURE=arm64 $(abspath test/tools/private-apt) deb download \
		$(ARM_PACKAGES:%=%:arm64) && for package in *.deb; do dpkg-deb --extract $$package . || exit; done
	mv $@.new $@

build/arm/%.o: override CXX = aarch64-linux-gnu-g++
build/arm/%.o: INCLUDES = $(SERVER_INCLUDES) -idirafter /usr/include
build/arm/%.o: %.cpp
	$(COMPILE)

build/arm/unit: $(call objects,build/arm,$(UNIT) $(PURE)) | $(ARM_ROOT)
	aarch64-linux-gnu-g++ $^ -L$(ARM_LIBRARIES) -lgtest_main -lgmock -lgtest $(LIBRARIES) -o $@
