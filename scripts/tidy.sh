#!/bin/sh
# Runs clang-tidy on C files, in as few processes as it can: a start costs a quarter of a file.
# usage: tidy.sh 'COMPILER FLAGS' FILE...
# shellcheck disable=SC2086 # one argument for each flag and file
set -u

flags=$1
shift
status=0
together=

# The checks of va_list keep names from a process's first file, and misread the later ones.
for file; do
    if grep -q 'va_\(list\|start\|copy\)' "$file"; then
        clang-tidy --quiet "$file" -- $flags || status=1
    else
        together="$together $file"
    fi
done
if [ -n "$together" ]; then
    clang-tidy --quiet --checks='-clang-analyzer-valist.*' $together -- $flags || status=1
fi
exit $status
