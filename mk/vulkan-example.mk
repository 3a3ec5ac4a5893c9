# The example renderer.

VULKAN_EXAMPLE := $(OUT)/samegear-vulkan-example

# The objects that hold a folder's shaders. NAME.comp becomes `const struct spirv NAME_comp`.
shader_objects = $(patsubst %,$(OUT)/obj/build/spirv/%.o, \
    $(wildcard $(addprefix $(1)/*.,comp vert frag)))

shader_name = $(subst .,_,$(<F))
build/spirv/%.c: %
	@mkdir -p $(@D)
	@echo "  GLSL  $<"
	@glslangValidator --quiet -V -x -o $(@:.c=.inc) $<
	@printf '%s\n' '#include "examples/vulkan/gpu.h"' \
	    'static const uint32_t words[] = {' '#include "$(@:.c=.inc)"' '};' \
	    'const struct spirv $(shader_name) = {words, sizeof words};' >$@

VULKAN_EXAMPLE_OBJECTS := $(call objects,$(wildcard examples/vulkan/*.c)) \
    $(call shader_objects,examples/vulkan)
$(VULKAN_EXAMPLE): $(VULKAN_EXAMPLE_OBJECTS)
	$(call link,vulkan)

ifneq ($(VULKAN),)
all test-programs: $(VULKAN_EXAMPLE)
endif
