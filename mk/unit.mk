# Unit tests: tests/unit/PART/NAME_test.c becomes $(OUT)/tests/unit/PART/NAME_test. It is linked
# with the other C files of its folder, and with what UNIT_LINKS_PART names.

$(ANALYSIS): $(call objects,$(call sources,daemon/report daemon/report/* daemon/analysis daemon/analysis/*))

UNIT_LINKS_verdict = $(ANALYSIS)
UNIT_LINKS_summary = $(ANALYSIS)

UNIT_TESTS := $(patsubst %.c,$(OUT)/%,$(wildcard tests/unit/*/*_test.c))
unit_helpers = $(call objects,$(filter-out %_test.c,$(wildcard tests/unit/$(1)/*.c)))

.SECONDEXPANSION:
$(UNIT_TESTS): $(OUT)/tests/unit/%: $(OUT)/obj/tests/unit/%.o $$(call unit_helpers,$$(*D)) \
    $$(UNIT_LINKS_$$(*D)) $(COMMON)
	$(call link,cmocka jansson libzmq sqlite3 libzstd zlib expat libsodium)

.PHONY: unit-tests
unit-tests: $(UNIT_TESTS)
