# The one build entry. But for `make install`, it writes only to build/.
#
#   make          the daemon, the command line, the importer and the library
#   make install  copy them into PREFIX (/usr/local); see docs/install.md
#   make demo     install what is missing, then show a comparison of real GPU runs
#   make test     install what is missing, then run every test
#   make lint     formatters, linters and type checkers
#   make format   apply the formatters
#   make soak     crashes, a full disk, slow clients and long load
#   make bench    speed, memory and disk figures
#   make accuracy score the verdicts on runs whose true changes are known
#   make ios-kit  gather the Metal hook's sources for an Xcode project
#   make cross-macos   on Linux, compile and link everything for macOS
#
# test, lint and format take ONLY="FILE_OR_FOLDER...". See docs/development.md.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
MAKEFLAGS += --no-print-directory
export PYTHONDONTWRITEBYTECODE := 1

include mk/compile.mk
include $(filter-out mk/compile.mk,$(sort $(wildcard mk/*.mk)))

.PHONY: all bench demo clean
all: require-packages

demo:
	@$(call setup,build)
	@$(MAKE) $(PARALLEL) all
	@scripts/demo.sh

clean:
	rm -rf build
