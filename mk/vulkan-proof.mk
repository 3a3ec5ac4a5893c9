# `make prove-gpu`: the whole loop on a real GPU. PROOF passes parts and flags to tests/gpu/prove.py.
# `make gpu-kit` gathers the same into a folder, for a machine that cannot build it.

PROOF_PROGRAMS := $(addprefix $(OUT)/,samegear samegeard samegear-importer samegear-vulkan-example \
    libsamegear-vulkan.so share/vulkan/implicit_layer.d/samegear.json \
    tests/gpu/example-in-turns $(patsubst %,tests/gpu/lighting-%.spv,995 1000 1005))

$(OUT)/tests/gpu/example-in-turns: private LDLIBS += -Wl,--wrap=vkQueueSubmit
$(OUT)/tests/gpu/example-in-turns: $(VULKAN_EXAMPLE_OBJECTS) $(call objects,tests/gpu/turns.c)
	$(call link,vulkan)

$(OUT)/tests/gpu/lighting-%.spv: examples/vulkan/lighting.comp
	@mkdir -p $(@D)
	@sed 's/LAMPS = 1000/LAMPS = $*/' $< | glslangValidator --quiet -V --stdin -S comp -o $@

.PHONY: prove-gpu gpu-kit
prove-gpu: $(PROOF_PROGRAMS)
	@tests/gpu/prove.py --programs $(OUT) $(PROOF)

gpu-kit: $(PROOF_PROGRAMS)
	@tests/gpu/kit.sh $(OUT) $(OUT)/gpu-kit $^
