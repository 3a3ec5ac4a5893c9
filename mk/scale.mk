# A shared daemon under load.

.PHONY: bench-load
bench: bench-load

bench-load: $(OUT)/samegeard $(OUT)/samegear $(OUT)/samegear-importer $(OUT)/tests/bench/fill \
    dev-packages
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/load.js

.PHONY: bench-scale
bench: bench-scale

bench-scale: $(OUT)/samegeard $(OUT)/samegear-importer $(OUT)/tests/bench/fill
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/scale.js

.PHONY: bench-memory
bench: $(if $(wildcard /proc/self/status),bench-memory)

bench-memory: $(OUT)/samegeard $(OUT)/samegear-importer $(OUT)/tests/bench/fill
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/memory.js
