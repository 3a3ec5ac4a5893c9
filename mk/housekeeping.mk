# What backups and retention cost; docs/housekeeping.md has the figures.

.PHONY: bench-housekeeping
bench: bench-housekeeping

bench-housekeeping: $(OUT)/samegeard $(OUT)/samegear $(OUT)/tests/bench/fill dev-packages
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/housekeeping.js
