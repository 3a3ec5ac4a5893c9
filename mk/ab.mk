# Simulates `samegear ab`; docs/ab.md has the figures.

UNIT_LINKS_ab = $(call objects,clients/cli/ab/schedule.c clients/hook/chance.c \
    tests/unit/verdict/simulate.c) $(ANALYSIS)

$(OUT)/tests/accuracy/ab: $(call objects,tests/accuracy/ab.c tests/unit/ab/bout.c) \
    $(UNIT_LINKS_ab) $(COMMON)
	$(call link,jansson)

.PHONY: accuracy-ab
accuracy-ab: $(OUT)/tests/accuracy/ab
	@$< $(EXPERIMENTS)
