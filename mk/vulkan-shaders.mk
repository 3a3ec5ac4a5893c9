# The Vulkan layer's probes, compiled to words that it includes, and the tests of its swaps.

PROBE_WORDS := $(patsubst %,build/spirv/%.words,$(wildcard clients/vulkan/*.comp))

$(PROBE_WORDS): build/spirv/%.words: %
	@mkdir -p $(@D)
	@echo "  GLSL  $<"
	@glslangValidator --quiet -V -x -o $@ $<

$(call objects,clients/vulkan/probe_kernels.c): $(PROBE_WORDS)

$(OUT)/tests/vulkan/habits: $(call objects,tests/vulkan/habits.c) \
    $(filter-out %/main.o,$(VULKAN_EXAMPLE_OBJECTS))
	$(call link,vulkan)

UNIT_LINKS_swap = $(call objects,$(wildcard clients/vulkan/spirv*.c) clients/lib/keys.c \
    $(if $(VULKAN),clients/vulkan/blueprint.c clients/vulkan/dispatch.c))
$(call objects,tests/unit/swap/blueprint_test.c): COMPILE += $(if $(VULKAN),,-DWITHOUT_VULKAN)

ifneq ($(VULKAN),)
test-programs: $(OUT)/tests/vulkan/habits
endif
