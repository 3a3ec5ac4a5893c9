# `make test`. scripts/test/main.js picks the tests, has make build them, and runs them.

# test-programs: the helper programs that end-to-end and browser tests start.
.PHONY: test test-programs

# Node does not hand down the pipe of make's job server, so the runner's makes start afresh.
# Variables from the command line still reach them, through the environment.
test:
	@$(call setup,build test browser)
	@MAKEFLAGS= MAKELEVEL= GNU_MAKE='$(MAKE_COMMAND)' PATH="$$PATH:$$PWD/build/tools/bin" \
	    node scripts/test/main.js --jobs $(JOBS) $(strip $(ONLY))

# An empty program, to find out whether a sanitizer works on this machine.
$(OUT)/empty:
	@mkdir -p $(@D)
	@echo 'int main(void) { return 0; }' | $(LINK) -x c - -o $@
