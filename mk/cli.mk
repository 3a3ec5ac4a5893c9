# The samegear command.

CLI := $(OUT)/obj/cli.a
$(CLI): $(call objects,$(call sources,clients/cli clients/cli/*))

all: $(OUT)/samegear
$(OUT)/samegear: $(call objects,clients/cli/main.c) $(CLI) $(IMPORTER) $(COMMON)
	$(call link,libcurl jansson libzmq $(IMPORTER_LIBRARIES))

UNIT_LINKS_cli = $(CLI) $(IMPORTER)
