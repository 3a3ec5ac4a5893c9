# The state samplers.

$(STATE): $(call objects,$(call sources,clients/state))

UNIT_LINKS_state = $(STATE) $(LIBRARY_OBJECTS) $(call objects,tests/unit/library/saved.c)

# A stand-in for NVIDIA's library, which its unit test finds beside itself.
test-programs $(OUT)/tests/unit/state/nvml_test: $(OUT)/tests/unit/state/nvml_test.so
$(OUT)/tests/unit/state/nvml_test.so: $(call objects,tests/unit/state/nvml/fake.c)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) -shared -o $@ $^
