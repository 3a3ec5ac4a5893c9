# The samegear command.

CLI := $(OUT)/obj/cli.a
$(CLI): $(call objects,$(call sources,clients/cli clients/cli/*) clients/hook/report.c clients/hook/chance.c \
    build/browser_driver.c)

build/browser_driver.c: clients/cli/browser/driver.js
	@echo "  EMBED $<"
	@mkdir -p $(@D)
	@{ echo '#include "clients/cli/browser/driver.h"'; \
	    echo 'const unsigned char BROWSER_DRIVER[] = {'; \
	    od -A n -v -t u1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } >$@

CLI_PARTS := $(CLI) $(IMPORTER) $(STATE) $(LIBRARY_PARTS)
CLI_LIBRARIES = libcurl jansson libzmq libsodium $(IMPORTER_LIBRARIES)

all: $(OUT)/samegear
$(OUT)/samegear: $(call objects,clients/cli/main.c) $(CLI_PARTS) $(COMMON)
	$(call link,$(CLI_LIBRARIES))

UNIT_LINKS_cli = $(CLI_PARTS)
