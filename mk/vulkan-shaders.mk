# The Vulkan layer's probes, compiled to words that it includes, and a program to swap shaders in.

PROBE_WORDS := $(patsubst %,build/spirv/%.words,$(wildcard clients/vulkan/*.comp))

$(PROBE_WORDS): build/spirv/%.words: %
	@mkdir -p $(@D)
	@echo "  GLSL  $<"
	@glslangValidator --quiet -V -x -o $@ $<

$(call objects,clients/vulkan/probe_kernels.c): $(PROBE_WORDS)

$(OUT)/tests/vulkan/habits: $(call objects,tests/vulkan/habits.c) \
    $(filter-out %/main.o,$(VULKAN_EXAMPLE_OBJECTS))
	$(call link,vulkan)

ifneq ($(VULKAN),)
test-programs: $(OUT)/tests/vulkan/habits
endif
