# How C is compiled. SANITIZE=address,undefined or SANITIZE=thread builds into a folder of its own.

comma := ,
OUT := build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
SYSTEM := $(shell uname -s | tr A-Z a-z)
VERSION := $(shell sed -n 's/.*SAMEGEAR_VERSION "\(.*\)"/\1/p' common/version.h)

# For a recursive make: every core, unless the user gave -j.
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

CFLAGS ?= -O2 -g
# Our whole-number constants are enums, which newer clangs would keep out of formulas, as C++ does.
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
    -Wno-enum-float-conversion $(if $(WERROR),-Werror)
# Instrumented code makes gcc see uninitialized values that are not there; lint keeps that warning.
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
    -fno-omit-frame-pointer -O1 -Wno-uninitialized -DSAMEGEAR_SANITIZED)

LIBRARIES := libzmq libmicrohttpd jansson sqlite3 libzstd zlib libcurl expat libsodium
libs = $(if $(1),$(shell pkg-config --libs $(1) 2>/dev/null))
LIBRARY_FLAGS := $(patsubst -I%,-isystem%,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null) \
    $(shell pkg-config --cflags cmocka 2>/dev/null))
# Not empty where the Vulkan layer and its programs are built. All else builds without them.
VULKAN := $(and $(filter linux,$(SYSTEM)),$(call libs,vulkan),$(shell command -v glslangValidator))
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -I. -Iclients/lib \
    $(LIBRARY_FLAGS)

COMPILE = $(CC) $(PROJECT_FLAGS) $(WARNINGS) -pthread -fPIC -fvisibility=hidden \
    $(CPPFLAGS) $(CFLAGS) $(SANITIZER)
LINKER = $(CC)
LINK = $(LINKER) -pthread $(CFLAGS) $(SANITIZER) $(LDFLAGS)

# The C files of some folders, without programs' main.c and other systems' code.
FOREIGN_SOURCES := $(filter-out %_$(SYSTEM).c,%_linux.c %_darwin.c)
sources = $(filter-out %/main.c $(FOREIGN_SOURCES),$(sort $(wildcard $(addsuffix /*.c,$(1)))))
objects = $(patsubst %.c,$(OUT)/obj/%.o,$(1))

$(OUT)/obj/%.o: %.c | require-packages
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(COMPILE) -MMD -MP -c $< -o $@
	$(note_for_lint)

$(OUT)/obj/%.a:
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

# Links $@ from its prerequisites and the named pkg-config libraries.
define link
@mkdir -p $(@D)
@echo "  LINK  $@"
@$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(call libs,$(1)) $(LDLIBS) -lm
endef

# Gives the file $(1), which is rewritten whenever the text $(2) changes. As a prerequisite it
# notices what times cannot show, such as a deleted source.
remember = $(shell mkdir -p $(dir $(1)); echo '$(2)' | cmp -s - $(1) || echo '$(2)' >$(1))$(1)

# What several fragments need. make expands prerequisites as it reads them, so these come first.
COMMON := $(OUT)/obj/common.a
ANALYSIS := $(OUT)/obj/analysis.a
IMPORTER := $(OUT)/obj/importer.a
STATE := $(OUT)/obj/state.a
LIBRARY_PARTS := $(OUT)/obj/library.a
WEB_ASSETS := $(call objects,build/assets.c)
OVERLAY_BUNDLES := $(addprefix build/overlay/,overlay.js overlay.mjs overlay-editor.js)
VENDOR_FILES := build/vendor/uplot.js build/vendor/uplot.css
VENDOR_LICENSE := build/vendor/LICENSE.uplot
NPM_RUNTIME := build/runtime/npm.stamp
NPM_DEV := build/npm.stamp

$(COMMON): $(call objects,$(call sources,common common/config))

# The loops that every sample passes through. At -O2, gcc leaves those of unknown length scalar.
$(call objects,common/blocks.c daemon/store/chunk.c): COMPILE += -ftree-vectorize

# Under a sanitizer, optimising these takes longer than it saves the tests. Fuzzing still does it.
RARELY_RUN := $(addsuffix /%,clients/cli clients/metal clients/state clients/vulkan daemon/http \
    daemon/report daemon/service examples tests/vulkan) tests/unit/%_test
ifneq ($(filter address% thread,$(SANITIZE)),)
$(RARELY_RUN:%=$(OUT)/obj/%.o): COMPILE += -O0
endif

-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
