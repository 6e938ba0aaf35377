# What is handed out: a Debian package and a source archive. Both have the workbench's page.

DIST = mimsy-$(MIMSY_VERSION)

.PHONY: deb dist deb-of-build

# On a new machine, only a second make can read PGXS.
deb:
	@test/tools/install-packages build deb node
	@$(SUBMAKE) -s deb-of-build

deb-of-build: all workbench
	+packaging/deb '$(MIMSY_VERSION)' '$(VERSION)' '$(bindir)'

# Of the last commit.
dist:
	@test/tools/install-packages node
	@$(SUBMAKE) -s workbench
	git archive --output=build/$(DIST).zip --prefix=$(DIST)/build/workbench/ \
		$(addprefix --add-file=,$(PAGE)) --prefix=$(DIST)/ HEAD
