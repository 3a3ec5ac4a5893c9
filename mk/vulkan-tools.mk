# What `samegear doctor` and an installation need beside the Vulkan layer.

$(OUT)/samegear-vulkan-devices: $(call objects,clients/vulkan/devices/main.c)
	$(call link,vulkan jansson)

# In a build the layer is beside share/, and in an installation it is in libexec/.
$(OUT)/installed/samegear.json: clients/vulkan/manifest.json
	@mkdir -p $(@D)
	@$(call vulkan_manifest,../../../libexec/samegear/libsamegear-vulkan.so) >$@

# The hardest copy of libsamegear for the layer to find: static, and stripped.
$(OUT)/tests/programs/vulkan-example-linked: LDLIBS += -s -Wl,--gc-sections,-u,gear_open
$(OUT)/tests/programs/vulkan-example-linked: $(VULKAN_EXAMPLE_OBJECTS) $(FILE_LIBRARY)
	$(call link,vulkan)

$(OUT)/without-vulkan:
	@echo "Leaving out the Vulkan layer, which needs libvulkan-dev and glslang-tools."
	@mkdir -p $(@D) && touch $@

ifneq ($(VULKAN),)
all: $(OUT)/samegear-vulkan-devices $(OUT)/installed/samegear.json
test-programs: $(OUT)/samegear-vulkan-devices $(OUT)/tests/programs/vulkan-example-linked
else ifeq ($(SYSTEM),linux)
all: $(OUT)/without-vulkan
endif
