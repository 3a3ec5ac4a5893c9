# Scores the verdicts on recorded runs whose true changes are known. SCENARIOS="probe clock" picks.
# CORPUS names an archive in tests/data/. OTHER_RULES=0 leaves out other tools' rules for pairs.

CORPUS ?= h100

.PHONY: accuracy
accuracy: $(OUT)/samegeard tests/data/$(CORPUS).tar.gz
	@tests/accuracy/run.sh $(OUT)/samegeard tests/data/$(CORPUS).tar.gz $(SCENARIOS)

$(OUT)/tests/bench/compare_bench: \
    $(call objects,tests/bench/compare_bench.c tests/unit/verdict/simulate.c) $(ANALYSIS) $(COMMON)
	$(call link,jansson)

.PHONY: bench bench-compare
bench: bench-compare
bench-compare: $(OUT)/tests/bench/compare_bench
	@$<

# Simulates watching interleaved runs grow; docs/accuracy.md has the figures.
$(OUT)/tests/accuracy/sequential: $(ANALYSIS) $(COMMON) \
    $(call objects,tests/accuracy/sequential.c $(addprefix tests/unit/verdict/,simulate.c watch.c))
	$(call link,jansson)

.PHONY: accuracy-sequential
accuracy-sequential: $(OUT)/tests/accuracy/sequential
	@$<
