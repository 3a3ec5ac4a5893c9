# A shared daemon under load, and under Prometheus.

.PHONY: bench-load test-prometheus
bench: bench-load

bench-load: $(OUT)/samegeard $(OUT)/samegear $(OUT)/samegear-importer $(OUT)/tests/bench/fill \
    dev-packages
	@SAMEGEAR_BUILD=$(OUT) node tests/bench/load.js

# Debian's package is only unpacked, since installing it starts a server on every address.
PROMETHEUS := build/tools/prometheus
$(PROMETHEUS)/unpacked:
	@mkdir -p $(@D)
	@cd $(@D) && apt-get -qq download prometheus && dpkg -x prometheus_*.deb . && rm prometheus_*.deb
	@touch $@

test-prometheus: $(if $(shell command -v promtool),,$(PROMETHEUS)/unpacked)
	@PATH="$$PATH:$(abspath $(PROMETHEUS))/usr/bin" \
	    $(MAKE) --no-print-directory test ONLY=tests/e2e/metrics.test.js
