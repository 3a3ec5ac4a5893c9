# What the dashboard draws: tests and the benchmark of the daemon's side.

UNIT_LINKS_chart = $(call objects,tests/unit/summary/made_run.c daemon/service/watchlist.c) $(ANALYSIS)

.PHONY: bench-charts
bench: bench-charts

bench-charts: $(OUT)/samegeard $(OUT)/tests/bench/fill
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/charts.js

.PHONY: bench-export
bench: bench-export

bench-export: $(OUT)/samegeard $(OUT)/tests/bench/fill
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/export.js
