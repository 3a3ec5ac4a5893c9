# `make fuzz` runs libFuzzer on each format in the importer's table, under ASan and UBSan, and
# `make fuzz-table` on one. Seeds are in tests/fuzz/seeds/FORMAT; what it finds goes to build/fuzz.

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_FORMATS := $(shell sed -n 's/^    {"\([a-z0-9-]*\)",.*/\1/p' clients/importer/formats.c)
FUZZ_TARGETS := $(addprefix fuzz-,$(FUZZ_FORMATS))

.PHONY: fuzz fuzzer $(FUZZ_TARGETS)
fuzz: $(FUZZ_TARGETS)

fuzzer:
	@$(MAKE) --no-print-directory CC='$(FUZZ_CC)' SANITIZE=fuzzer-no-link,address,undefined \
	    OUT=build/fuzz build/fuzz/import

$(OUT)/import: LDFLAGS += -fsanitize=fuzzer
$(OUT)/import: $(call objects,tests/fuzz/import.c) $(IMPORTER) $(COMMON)
	$(call link,zlib libzstd expat)

$(FUZZ_TARGETS): fuzz-%: fuzzer
	@mkdir -p build/fuzz/corpus/$*
	@ln -sf import build/fuzz/$*
	@echo "  FUZZ  $* for $(FUZZ_SECONDS) s"
	@build/fuzz/$* -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=25 \
	    -artifact_prefix=build/fuzz/$*- build/fuzz/corpus/$* tests/fuzz/seeds/$* \
	    2>build/fuzz/$*.log || { tail -n 60 build/fuzz/$*.log; exit 1; }
	@tail -n 1 build/fuzz/$*.log
