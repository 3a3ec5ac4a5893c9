# The Vulkan layer, and the manifest by which the loader finds it.

VULKAN_LAYER := $(OUT)/libsamegear-vulkan.so
VULKAN_MANIFEST := $(OUT)/share/vulkan/implicit_layer.d/samegear.json
VULKAN_OBJECTS := $(call objects,$(call sources,clients/vulkan clients/hook))

# nodelete: the loader closes a layer with each instance, but the run lasts until exit.
$(VULKAN_LAYER): $(VULKAN_OBJECTS) $(LIBRARY_OBJECTS) $(COMMON) clients/vulkan/exports.map
	@echo "  LINK  $@"
	@$(LINK) -shared -Wl,-z,nodelete,--version-script=$(filter %.map,$^) -o $@ \
	    $(filter %.o,$^) $(filter %.a,$^) $(call libs,libzmq) -ldl -lm

# Prints the manifest for a library at $(1), which may be relative to the manifest.
vulkan_manifest = sed 's|@LIBRARY@|$(1)|' clients/vulkan/manifest.json

$(VULKAN_MANIFEST): clients/vulkan/manifest.json
	@mkdir -p $(@D)
	@$(call vulkan_manifest,../../../$(notdir $(VULKAN_LAYER))) >$@

.PHONY: vulkan-layer
vulkan-layer: $(VULKAN_LAYER) $(VULKAN_MANIFEST)

ifneq ($(VULKAN),)
all test-programs: vulkan-layer
endif

# What needs no header of Vulkan, and so is tested on every system.
UNIT_LINKS_vulkan = $(call objects,clients/vulkan/gpu_clock.c)
