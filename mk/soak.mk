# `make soak`: the daemon under faults and under long load. See docs/faults.md.

SOAK_SCENARIOS := kill disk crowd slow importer mixed
SOAK_TARGETS := $(addprefix soak-,$(SOAK_SCENARIOS))
SOAK_PROGRAMS := $(addprefix $(OUT)/,samegeard samegear-importer tests/programs/recorder)

.PHONY: soak $(SOAK_TARGETS)
soak $(SOAK_TARGETS):
	@$(call setup,build test)
	@$(MAKE) $(PARALLEL) $(SOAK_PROGRAMS) dev-packages
	@MAKEFLAGS= GNU_MAKE='$(MAKE_COMMAND)' SANITIZE='$(SANITIZE)' node tests/soak/main.js \
	    $(if $(filter soak,$@),$(SOAK_SCENARIOS),$(@:soak-%=%))
