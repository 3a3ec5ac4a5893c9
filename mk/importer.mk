# The importer: an archive for the command line, and the program that the daemon spawns.

IMPORTER_SOURCES := $(call sources,clients/importer clients/importer/*)
IMPORTER_LIBRARIES := zlib libzstd expat
$(IMPORTER): $(call objects,$(IMPORTER_SOURCES))

all: $(OUT)/samegear-importer
$(OUT)/samegear-importer: $(call objects,clients/importer/main.c) $(IMPORTER) $(COMMON)
	$(call link,$(IMPORTER_LIBRARIES))

UNIT_LINKS_importer = $(IMPORTER)
