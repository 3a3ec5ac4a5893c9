# `make fuzz` runs libFuzzer, under ASan and UBSan, on each format in the importer's table and on all
# that the daemon parses; `make fuzz-table` runs it on one. Seeds are in tests/fuzz/seeds/NAME, and
# what it finds goes to build/fuzz.

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_FORMATS := $(shell sed -n 's/^    {"\([a-z0-9-]*\)",.*/\1/p' clients/importer/formats.c)
FUZZ_PARSERS := wire request config access
FUZZ_TARGETS := $(addprefix fuzz-,$(FUZZ_FORMATS) $(FUZZ_PARSERS))

.PHONY: fuzz fuzzer-import fuzzer-daemon $(FUZZ_TARGETS)
fuzz: $(FUZZ_TARGETS)

fuzzer-import fuzzer-daemon: fuzzer-%:
	@$(MAKE) --no-print-directory CC='$(FUZZ_CC)' SANITIZE=fuzzer-no-link,address,undefined \
	    OUT=build/fuzz build/fuzz/$*

$(OUT)/import $(OUT)/daemon: LDFLAGS += -fsanitize=fuzzer
$(OUT)/import: $(call objects,tests/fuzz/import.c) $(IMPORTER) $(COMMON)
	$(call link,zlib libzstd expat)

$(OUT)/daemon: $(call objects,tests/fuzz/daemon.c tests/fuzz/rig.c) $(DAEMON_PARTS)
	$(call link,$(DAEMON_PACKAGES))

build/fuzz/runs.gear: tests/fuzz/runs.js | dev-packages
	@mkdir -p $(@D)/corpus/wire
	@node $< >$@ && cp $@ $(@D)/corpus/wire

$(addprefix fuzz-,$(FUZZ_FORMATS)): fuzzer-import
$(addprefix fuzz-,$(FUZZ_PARSERS)): fuzzer-daemon build/fuzz/runs.gear

$(FUZZ_TARGETS): fuzz-%:
	@mkdir -p build/fuzz/corpus/$*
	@ln -sf $(if $(filter $*,$(FUZZ_PARSERS)),daemon,import) build/fuzz/$*
	@echo "  FUZZ  $* for $(FUZZ_SECONDS) s"
	@build/fuzz/$* -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=25 \
	    -artifact_prefix=build/fuzz/$*- build/fuzz/corpus/$* tests/fuzz/seeds/$(*:wire=gear) \
	    2>build/fuzz/$*.log || { tail -n 60 build/fuzz/$*.log; exit 1; }
	@tail -n 1 build/fuzz/$*.log
