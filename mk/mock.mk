# The mock of Metal, the app that runs on it, and the hook's benchmark. A Mac has the real thing,
# whose names the mock's would clash with.

.PHONY: mock bench-metal

ifneq ($(SYSTEM),darwin)
MOCK := $(OUT)/tests/metal/libmock-metal.so
MOCK_APP := $(OUT)/tests/metal/app
MOCK_SETTINGS := $(OUT)/obj/tests/metal/sanitizers.o
objc_objects = $(patsubst %.m,$(OUT)/obj/%.o,$(wildcard $(1)))

# Only clang has blocks. $(CC) links, so that the hook, the mock and the app share one sanitizer
# runtime. UBSan is left out, since the two compilers' checks need different runtimes.
OBJC := $(filter ccache,$(CC)) clang
OBJC_FLAGS = -x objective-c -std=gnu11 -D_GNU_SOURCE -I. -Iclients/lib -fobjc-runtime=gcc -fblocks \
    -fconstant-string-class=NSConstantString -fno-objc-exceptions \
    -idirafter $(shell gcc -print-file-name=include) $(WARNINGS) -Wno-unused-parameter
OBJC_SANITIZER := $(addprefix -fsanitize=,$(filter address thread,$(subst $(comma), ,$(SANITIZE))))
# A method's parameters are fixed by its selector, and a macro that defines one cannot bracket it.
OBJC_CHECKS := -misc-unused-parameters,-bugprone-macro-parentheses
OBJC_LIBRARIES := -lobjc -lBlocksRuntime -lm

$(OUT)/obj/%.o: %.m
	@mkdir -p $(@D)
	@echo "  OBJC  $<"
	@$(OBJC) $(OBJC_FLAGS) $(if $(SANITIZE),-O0,-O2) -gdwarf-4 -fPIC $(OBJC_SANITIZER) \
	    -MMD -MP -c $< -o $@

$(MOCK): $(call objc_objects,tests/metal/mock/*.m)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) -shared -Wl,-soname,$(@F) -o $@ $^ $(OBJC_LIBRARIES)

$(MOCK_APP): $(call objc_objects,tests/metal/app/*.m) $(MOCK_SETTINGS)
$(OUT)/tests/bench/metal: $(OUT)/obj/tests/bench/metal.o
$(MOCK_APP) $(OUT)/tests/bench/metal: $(MOCK)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) -o $@ $(filter %.o,$^) $(MOCK) -Wl,-rpath,'$$ORIGIN/../metal' $(OBJC_LIBRARIES)

# The mock comes first, so that the hook hides none of its names, as on iOS.
$(OUT)/tests/metal/editor: $(OUT)/obj/tests/metal/editor.o $(MOCK_SETTINGS) $(MOCK) $(METAL_HOOK)
	@echo "  LINK  $@"
	@$(LINK) -o $@ $(filter %.o,$^) $(MOCK) $(abspath $(METAL_HOOK)) \
	    -Wl,-rpath,'$$ORIGIN' $(OBJC_LIBRARIES)

mock: $(MOCK_APP) $(METAL_HOOK) $(OUT)/tests/metal/editor
test-programs: mock
bench: bench-metal

bench-metal: $(OUT)/samegeard $(METAL_HOOK) $(OUT)/tests/bench/metal
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/metal.js

# clang-tidy also gives clang's warnings.
lint-c: $(patsubst %.m,build/lint/%.m.ok,$(call linted,%.m))
build/lint/%.m.ok: %.m $(wildcard tests/metal/*/*.h) .clang-tidy mk/mock.mk
	@mkdir -p $(@D)
	@clang-tidy --quiet --checks='$(OBJC_CHECKS)' $< -- $(OBJC_FLAGS) -Werror
	@touch $@
endif
