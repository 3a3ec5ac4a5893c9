# `make install` and `make uninstall`. packaging/files.txt lists what is installed.

PREFIX ?= /usr/local
MANUAL := $(OUT)/manual

$(OUT)/write-manual: $(call objects,$(wildcard packaging/manual/*.c)) $(CLI_PARTS) $(COMMON)
	$(call link,$(CLI_LIBRARIES))

$(MANUAL)/written: $(OUT)/write-manual $(OUT)/samegeard packaging/manual/complete.bash
	@echo "  WRITE $(MANUAL)"
	@rm -rf $(@D)
	@mkdir -p $(addprefix $(@D)/,man bash zsh fish)
	@cd $(@D) && ../samegeard --help | ../write-manual
	@for file in $(@D)/bash/*; do cat packaging/manual/complete.bash >>$$file; done
	@touch $@

# Part of `all`, so that `sudo make install` after `make` has nothing to build. A build for another
# system cannot run its programs, and a sanitized one is not for installing.
ifeq ($(ZIG)$(SANITIZE),)
all: $(MANUAL)/written $(VENDOR_LICENSE)
endif

PACKAGING_SETTINGS = OUT=$(OUT) SYSTEM=$(SYSTEM) VERSION=$(VERSION)

# Through the environment, the folders need no quoting.
.PHONY: install uninstall
install uninstall: export PREFIX := $(PREFIX)
install: all $(MANUAL)/written $(VENDOR_LICENSE)
install uninstall:
	@$(PACKAGING_SETTINGS) packaging/install.sh $@

.PHONY: test-install
test-install:
	@tests/install/run.sh
