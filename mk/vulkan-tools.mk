# What `samegear doctor` and an installation need beside the Vulkan layer.

$(OUT)/samegear-vulkan-devices: $(call objects,clients/vulkan/devices/main.c)
	$(call link,vulkan jansson)

# In a build the layer is beside share/, and in an installation it is in lib/.
$(OUT)/installed/samegear.json: $(OUT)/share/vulkan/implicit_layer.d/samegear.json
	@mkdir -p $(@D)
	@sed 's|/libsamegear-vulkan.so|/lib&|' $< >$@

$(OUT)/without-vulkan:
	@echo "Leaving out the Vulkan layer, which needs libvulkan-dev and glslang-tools."
	@mkdir -p $(@D) && touch $@

ifneq ($(VULKAN),)
all test-programs: $(OUT)/samegear-vulkan-devices
else ifeq ($(SYSTEM),linux)
all: $(OUT)/without-vulkan
endif
