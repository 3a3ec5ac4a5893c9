# An awkward Vulkan program, and a layer that plays hardware which we lack.

AWKWARD_APP := $(OUT)/tests/vulkan/awkward
FAKE_GPU := $(addprefix $(OUT)/tests/vulkan/,libfake-gpu.so fake-gpu.json)

$(AWKWARD_APP): $(call objects,$(wildcard tests/vulkan/app/*.c)) \
    $(call objects,examples/vulkan/gpu.c examples/vulkan/pipelines.c) \
    $(call shader_objects,tests/vulkan/app)
	$(call link,vulkan)

$(OUT)/tests/vulkan/libfake-gpu.so: private LDLIBS += -shared -Wl,-z,nodelete
$(OUT)/tests/vulkan/libfake-gpu.so: $(call objects,$(wildcard tests/vulkan/fake/*.c)) $(COMMON)
	$(call link)

$(OUT)/tests/vulkan/fake-gpu.json: tests/vulkan/fake/manifest.json
	@mkdir -p $(@D)
	@cp $< $@

ifneq ($(SANITIZE),)
$(AWKWARD_APP) $(VULKAN_EXAMPLE) $(OUT)/samegear-vulkan-devices \
    $(OUT)/tests/programs/vulkan-example-linked \
    $(OUT)/tests/vulkan/habits: $(call objects,tests/vulkan/sanitizers.c)
endif

ifneq ($(VULKAN),)
test-programs: $(AWKWARD_APP) $(FAKE_GPU) $(OUT)/tests/gpu/lighting-1005.spv
endif
