# The importer: an archive for the command line, and the program that the daemon spawns.

IMPORTER_SOURCES := $(call sources,clients/importer clients/importer/*)
IMPORTER_LIBRARIES := zlib libzstd expat
$(IMPORTER): $(call objects,$(IMPORTER_SOURCES))

all: $(OUT)/samegear-importer
$(OUT)/samegear-importer: $(call objects,clients/importer/main.c) $(IMPORTER) $(COMMON)
	$(call link,$(IMPORTER_LIBRARIES))

UNIT_LINKS_importer = $(IMPORTER)

$(OUT)/tests/bench/parse: $(call objects,tests/bench/parse.c) $(IMPORTER) $(COMMON)
	$(call link,jansson $(IMPORTER_LIBRARIES))

.PHONY: bench-import
bench: bench-import
bench-import: $(OUT)/samegeard $(OUT)/samegear $(OUT)/samegear-importer $(OUT)/tests/bench/parse
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/import.js
