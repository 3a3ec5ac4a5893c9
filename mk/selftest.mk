# The Metal program that `samegear doctor` records. On Linux only tests build it, over the mock.

SELFTEST := $(OUT)/samegear-metal-selftest

ifeq ($(SYSTEM),darwin)
# Without CoreGraphics, a command-line program is given no default device.
SELFTEST_LIBS := -lobjc -framework Metal -framework CoreGraphics
all: $(SELFTEST)
else
SELFTEST_LIBS := -Wl,-rpath,'$$ORIGIN/tests/metal' -lobjc
test-programs: $(SELFTEST)
endif

$(SELFTEST): $(call objects,clients/metal/selftest/main.c clients/metal/objc.c) $(MOCK)
	@echo "  LINK  $@"
	@$(LINK) -o $@ $^ $(SELFTEST_LIBS)
