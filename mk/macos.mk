# `make cross-macos`: compiles every C file for both kinds of Mac, and links the programs and the
# libraries by their own rules for Darwin. zig brings a compiler, a linker and Apple's C headers.
# Nothing that it makes can run: the other libraries are only lists of their symbols.

MACOS_ARCHES := aarch64 x86_64
MACOS_OLDEST := 12.0
MACOS_SDK := build/macos/sdk

.PHONY: cross-macos
cross-macos:
	$(if $(filter darwin,$(SYSTEM)),$(error On a Mac, plain `make` builds the real thing))
	@$(call setup,build cross)
	@zig=$$($(FIND_ZIG)) && $(MAKE) $(PARALLEL) ZIG="$$zig" $(MACOS_ARCHES:%=cross-macos-%)

ifdef ZIG
ZIG_LIB := $(abspath $(shell "$(ZIG)" env | sed -n 's/.*lib_dir[" :=]*"\([^"]*\)".*/\1/p'))
export ZIG_GLOBAL_CACHE_DIR := $(CURDIR)/build/macos/cache
export ZIG_LOCAL_CACHE_DIR := $(ZIG_GLOBAL_CACHE_DIR)

$(MACOS_SDK)/made: tests/macos/sdk.sh $(wildcard tests/macos/stubs/*)
	@CC='$(CC)' $< $(@D) $(LIBRARIES) cmocka
	@touch $@

# `zig clang` takes half the time of `zig cc`, which keeps a cache of its own. Generated sources are
# shared, so they are made before the two builds start.
cross-macos-%: $(MACOS_SDK)/made build/assets.c build/migrations.c build/browser_driver.c \
    build/service_templates.c
	@$(MAKE) -s SYSTEM=darwin OUT=build/macos/$* SANITIZE= WERROR=1 CFLAGS=-O0 CPPFLAGS= \
	    CC='"$(ZIG)" clang -target $*-apple-macos$(MACOS_OLDEST) -nostdinc \
	        -isystem "$(ZIG_LIB)/include" -isystem "$(ZIG_LIB)/libc/include/any-macos-any"' \
	    LINKER='"$(ZIG)" cc -target $*-macos.$(MACOS_OLDEST) -rtlib=none -fno-sanitize=undefined' \
	    AR='"$(ZIG)" ar' LDFLAGS='-L$(MACOS_SDK)/lib -F$(MACOS_SDK)/Frameworks' \
	    LIBRARY_FLAGS='-isystem $(MACOS_SDK)/include' libs='$$(1:%=$(MACOS_SDK)/lib/%.tbd)' \
	    macos-products
	@tests/macos/check.sh build/macos/$*
	@echo "  MACOS $*: compiled, linked and checked"

# One kind of Mac will do for the tests, and for the kit, which is the same sources again.
MACOS_FIRST := $(filter %/aarch64,$(OUT))
.PHONY: macos-products
macos-products: all $(MACOS_FIRST:%=%/tests/kit.dylib) \
    $(call objects,$(filter-out $(FOREIGN_SOURCES), \
    $(shell find clients common daemon examples packaging $(if $(MACOS_FIRST),tests) \
    \( -name vulkan -o -name gpu \) -prune -o -name '*.c' -print)))
endif
