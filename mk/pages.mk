# How long the dashboard's pages take to draw, in Chromium.

.PHONY: bench-pages
bench: bench-pages

bench-pages: $(OUT)/samegeard $(OUT)/tests/bench/fill dev-packages
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/pages.js
