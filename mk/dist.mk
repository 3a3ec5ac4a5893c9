# What a release is made of: `make dist`, `make deb` and `make homebrew`. Each prints its file's path.

TARBALL := build/samegear-$(VERSION).tar.gz

# A tarball brings what npm, esbuild and the WebAssembly compiler would make. Where this is set,
# the rules that need those are left out.
PREBUILT := $(wildcard prebuilt/*/*)

$(PREBUILT:prebuilt/%=build/%): build/%: prebuilt/%
	@mkdir -p $(@D)
	@cp $< $@

.PHONY: dist deb homebrew
dist: $(VENDOR_FILES) $(VENDOR_LICENSE) $(OVERLAY_BUNDLES)
	@packaging/dist.sh $(TARBALL) $^
	@echo $(TARBALL)

homebrew: dist
	@packaging/homebrew/formula.sh $(TARBALL) "$$DIST_URL" >build/samegear.rb
	@echo build/samegear.rb

DEB = build/samegear_$(VERSION)_$(shell dpkg --print-architecture).deb
deb:
	$(if $(shell command -v dpkg),,$(error make deb needs Debian or a system like it; try make install))
	@$(call setup,--check deb vulkan)
	@$(MAKE) $(PARALLEL) all
	@$(PACKAGING_SETTINGS) packaging/deb/pack.sh $(DEB)
	@echo $(DEB)
