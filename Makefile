# The one build entry. It writes only to build/.
#
#   make          the daemon, the command line, the importer and the library
#   make demo     install what is missing, then show a comparison of real GPU runs
#   make test     install what is missing, then run every test
#   make lint     formatters, linters and type checkers
#   make bench    speed, memory and disk figures
#   make accuracy score the verdicts on runs whose true changes are known

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

include mk/compile.mk
include $(filter-out mk/compile.mk,$(sort $(wildcard mk/*.mk)))

.PHONY: all clean
clean:
	rm -rf build
