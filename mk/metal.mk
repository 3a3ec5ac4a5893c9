# The Metal hook. On Linux it is built for tests alone, which run it over a mock.

METAL_OBJECTS := $(call objects,$(call sources,clients/metal clients/hook) clients/state/thermal.c)

ifeq ($(SYSTEM),darwin)
METAL_HOOK := $(OUT)/libsamegear-metal.dylib
METAL_FLAGS := -dynamiclib -install_name @rpath/$(notdir $(METAL_HOOK))
METAL_LIBS := -lobjc -framework Metal -framework CoreGraphics
all: $(METAL_HOOK)
else
METAL_HOOK := $(OUT)/libsamegear-metal.so
# A preloaded library can reach its thread-local state without a call.
$(METAL_OBJECTS): PROJECT_FLAGS += -ftls-model=initial-exec
METAL_FLAGS := -shared -Wl,-z,nodelete,-Bsymbolic-functions
METAL_LIBS := -lobjc -lBlocksRuntime -ldl
test-programs: $(METAL_HOOK)
endif

$(METAL_HOOK): $(METAL_OBJECTS) $(LIBRARY_OBJECTS) $(COMMON)
	@echo "  LINK  $@"
	@$(LINK) $(METAL_FLAGS) -o $@ $^ $(METAL_LIBS) $(call libs,libzmq) -lm

.PHONY: metal-hook
metal-hook: $(METAL_HOOK)

UNIT_LINKS_metal = $(filter-out %/interpose_$(SYSTEM).o,$(METAL_OBJECTS)) $(LIBRARY_OBJECTS)
$(OUT)/tests/unit/metal/%: private LDLIBS += $(METAL_LIBS)
