# The WebGPU overlay: its C core as WebAssembly, and the bundles that the daemon serves.

OVERLAY := clients/overlay
OVERLAY_CORE := $(call sources,$(OVERLAY)/core)
OVERLAY_WASM_SOURCES := $(OVERLAY_CORE) common/batcher.c common/blocks.c common/utf8.c common/wire.c

# The stack comes first, so that an overflow traps.
WASM_FLAGS := --target=wasm32 -std=c11 -I. -ffreestanding -nostdlib -O2 -mbulk-memory \
    -mnontrapping-fptoint -Wl,--no-entry,--export-dynamic,--strip-all,--stack-first

build/overlay/core.wasm: $(OVERLAY_WASM_SOURCES) $(wildcard $(OVERLAY)/core/*.h common/*.h) \
    mk/overlay.mk | require-packages
	@mkdir -p $(@D)
	@echo "  WASM  $@"
	@"$$(scripts/wasm-clang.sh)" $(WASM_FLAGS) $(WARNINGS) $(OVERLAY_WASM_SOURCES) -o $@

# As a module of text, it loads at once, with or without a bundler.
build/overlay/core.js: build/overlay/core.wasm
	@printf 'export default "%s";\n' "$$(base64 <$< | tr -d '\n')" >$@

# The panel shares the dashboard's theme and formats.
OVERLAY_SOURCES := $(sort $(shell find $(OVERLAY)/src web -type f ! -name '.*' ! -name '*~'))
OVERLAY_INPUTS := $(OVERLAY_SOURCES) build/overlay/core.js \
    $(call remember,build/overlay/sources.list,$(OVERLAY_SOURCES))
build/overlay/sources.list: ;

# Bundles the entry $(1) in the format $(2).
define bundle
@echo "  PACK  $@"
@esbuild $(OVERLAY)/src/$(1) --format=$(2) --bundle --minify --target=es2022 --loader:.css=text \
    --external:./overlay-editor.js --log-level=warning --outfile=$@
endef

ifndef PREBUILT
build/overlay/overlay.js: $(OVERLAY_INPUTS)
	$(call bundle,script.js,iife)
build/overlay/overlay.mjs: $(OVERLAY_INPUTS)
	$(call bundle,module.js,esm)
build/overlay/overlay-editor.js: $(OVERLAY_INPUTS)
	$(call bundle,editor/editor.js,esm)
endif

.PHONY: overlay
overlay: $(OVERLAY_BUNDLES)

UNIT_LINKS_overlay = $(call objects,$(OVERLAY_CORE))

OVERLAY_PACKAGE := build/samegear-overlay-$(VERSION).tgz
OVERLAY_PACKED := $(OVERLAY_BUNDLES) $(addprefix $(OVERLAY)/,package.json index.d.ts README.md) LICENSE

$(OVERLAY_PACKAGE): $(OVERLAY_PACKED) $(wildcard $(OVERLAY)/tsconfig*.json) $(NPM_DEV)
	@rm -rf build/overlay/package
	@$(NPM_BIN)/tsc --project $(OVERLAY)/tsconfig.package.json
	@rm -rf build/overlay/package/types/build
	@cp $(OVERLAY_PACKED) build/overlay/package
	@cd build/overlay/package && npm pkg set version=$(VERSION) && \
	    npm pack --loglevel=error --pack-destination ../.. >/dev/null

.PHONY: overlay-package bench-overlay-size
overlay-package: $(OVERLAY_PACKAGE)
	@echo $<

bench: bench-overlay-size
bench-overlay-size: $(OVERLAY_BUNDLES) dev-packages
	@node tests/bench/overlay-size.js

.PHONY: bench-overlay
bench: bench-overlay

bench-overlay: $(OUT)/samegeard dev-packages
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/overlay.js
