# The dashboard, compiled into the daemon as $(WEB_ASSETS): every file under web/, and uPlot.
# The overlay's bundles go with it.

WEB_FILES := $(sort $(shell find web -type f ! -name '.*' ! -name '*~' 2>/dev/null))

UPLOT := build/runtime/node_modules/uplot

# The licence asks that its text go with every copy.
define vendor
@mkdir -p $(@D)
@{ echo '/*! uPlot'; cat $(UPLOT)/LICENSE; echo; echo '*/'; cat $(UPLOT)/dist/$(1); } >$@
endef

ifndef PREBUILT
build/vendor/uplot.js: $(NPM_RUNTIME)
	$(call vendor,uPlot.esm.js)
build/vendor/uplot.css: $(NPM_RUNTIME)
	$(call vendor,uPlot.min.css)
$(VENDOR_LICENSE): $(NPM_RUNTIME)
	@mkdir -p $(@D)
	@cp $(UPLOT)/LICENSE $@
endif

# The sheets that index.html names are served as one, in that order.
SHEETS := $(shell sed -n 's|.*rel="stylesheet" href="\([^"]*\)".*|\1|p' web/index.html)
SHEET_FILES := $(patsubst web/vendor/%,build/vendor/%,$(SHEETS:%=web%))

# Each page has a document that preloads its own modules.
WEB_PAGES := $(patsubst web/%/page.js,%,$(filter web/%/page.js,$(WEB_FILES)))
WEB_MADE := $(addprefix build/web/,styles.css index.html $(WEB_PAGES:=.html))

# The prefix changes with any file, so a browser may keep what is under it for good.
build/assets.c: scripts/embed.sh scripts/link-page.sh $(WEB_FILES) $(VENDOR_FILES) \
    $(OVERLAY_BUNDLES) $(call remember,build/assets.list,$(WEB_FILES))
	@echo "  EMBED web/"
	@mkdir -p build/web
	@cat $(SHEET_FILES) >build/web/styles.css
	@set -e; prefix=/static/$$(cksum $(WEB_FILES) $(VENDOR_FILES) | cksum | cut -d ' ' -f 1); \
	scripts/link-page.sh $$prefix main.js >build/web/index.html; \
	for page in $(WEB_PAGES); do \
	    scripts/link-page.sh $$prefix main.js $$page/page.js \
	        $$(cd web && find $$page -name early.js) >build/web/$$page.html; \
	done; \
	scripts/embed.sh $$prefix \
	    $(foreach file,$(filter-out %.html %.css,$(WEB_FILES)),$(file:web%=%)=$(file)) \
	    $(foreach file,$(WEB_MADE),$(file:build/web%=%)=$(file)) \
	    $(foreach file,$(OVERLAY_BUNDLES),/$(notdir $(file))=$(file)) \
	    /vendor/uplot.js=build/vendor/uplot.js >$@

# For `make clean all`, which deletes the list after it was written.
build/assets.list: ;
