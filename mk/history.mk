# Histories: their unit tests, and their score on both large sets of recorded runs.
# docs/history.md has the figures.

UNIT_LINKS_history = $(call objects,tests/unit/verdict/simulate.c) $(ANALYSIS)

SEED ?= 1
COMMITS ?= 3000

$(OUT)/tests/accuracy/history: $(ANALYSIS) $(COMMON) \
    $(call objects,tests/accuracy/history.c tests/accuracy/recordings.c)
	$(call link,jansson)

build/recordings/%/device.txt: tests/data/%.tar.gz
	@mkdir -p $(@D)
	@tar -xmzf $< -C $(@D)

.PHONY: accuracy accuracy-history
accuracy: accuracy-history
accuracy-history: $(OUT)/tests/accuracy/history $(patsubst %,build/recordings/%/device.txt,h100 h200)
	@$< $(SEED) $(COMMITS) build/recordings/h100/*.csv
	@$< $(SEED) $(COMMITS) build/recordings/h200/*.csv
