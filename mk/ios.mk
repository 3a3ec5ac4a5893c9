# `make ios-kit`: the Metal hook as sources for an Xcode project. An app that holds the hook attaches
# it with a call, so the code for injection stays out.

KIT_SOURCES := $(filter-out clients/metal/interpose%,$(wildcard clients/lib/*.c clients/metal/*.c))
KIT_INPUTS := scripts/ios-kit.sh \
    $(wildcard clients/ios/* $(addsuffix /*.[ch],common $(addprefix clients/,lib hook metal state)))

.PHONY: ios-kit
ios-kit:
	@scripts/ios-kit.sh build/ios-kit $(KIT_SOURCES)
	@echo "The kit is in build/ios-kit/. Its README.md has the steps."

# For tests: a kit that is compiled in its own folder, with none of the project's flags.
$(OUT)/tests/kit.o: $(KIT_INPUTS)
	@echo "  KIT   $@"
	@scripts/ios-kit.sh $(@:.o=) $(KIT_SOURCES)
	@cd $(@:.o=) && $(CC) -Werror $(KIT_FLAGS) -c *.c
	@$(LINKER) -r -nostdlib -o $@ $(@:.o=)/*.o

ifeq ($(SYSTEM),darwin)
# The form that sends runs live.
$(OUT)/tests/kit.o: KIT_FLAGS = -DSAMEGEAR_ZMQ $(patsubst build/%,$(CURDIR)/build/%,$(LIBRARY_FLAGS))
$(OUT)/tests/kit.dylib: $(OUT)/tests/kit.o
	@$(LINK) -dynamiclib -o $@ $< -lobjc $(call libs,libzmq)
else
$(OUT)/tests/kit.o: KIT_FLAGS = -DTARGET_OS_IPHONE=1
$(OUT)/tests/programs/kit-app: $(OUT)/tests/kit.o $(call objects,tests/programs/kit_host.c) \
    $(patsubst %.m,$(OUT)/obj/%.o,$(wildcard tests/metal/app/*.m) tests/metal/sanitizers.m) \
    $(OUT)/tests/metal/libmock-metal.so
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ -Wl,-rpath,'$$ORIGIN/../metal' $(OBJC_LIBRARIES)

test-programs: $(OUT)/tests/programs/kit-app
endif
