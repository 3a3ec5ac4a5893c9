# The dashboard, compiled into the daemon as $(WEB_ASSETS): every file under web/, and uPlot.

WEB_FILES := $(sort $(shell find web -type f ! -name '.*' ! -name '*~' 2>/dev/null))
VENDOR_FILES := build/vendor/uplot.js build/vendor/uplot.css

UPLOT := build/runtime/node_modules/uplot

# The licence asks that its text go with every copy.
define vendor
@mkdir -p $(@D)
@{ echo '/*! uPlot'; cat $(UPLOT)/LICENSE; echo; echo '*/'; cat $(UPLOT)/dist/$(1); } >$@
endef

build/vendor/uplot.js: $(NPM_RUNTIME)
	$(call vendor,uPlot.esm.js)
build/vendor/uplot.css: $(NPM_RUNTIME)
	$(call vendor,uPlot.min.css)

build/assets.c: scripts/embed.sh $(WEB_FILES) $(VENDOR_FILES) \
    $(call remember,build/assets.list,$(WEB_FILES))
	@echo "  EMBED web/"
	@scripts/embed.sh $(foreach file,$(WEB_FILES),$(file:web%=%)=$(file)) \
	    $(foreach file,$(VENDOR_FILES),$(file:build%=%)=$(file)) >$@

# For `make clean all`, which deletes the list after it was written.
build/assets.list: ;
