#!/bin/sh
# Checks the Mach-O libraries in FOLDER for what dyld will need of them.
# usage: check.sh FOLDER
set -eu

fail() {
    echo "$library: $1" >&2
    exit 1
}

show() { llvm-objdump --macho "$@" "$library"; }

# expect_exports HEADER...: the library exports the headers' functions, and nothing else.
expect_exports() {
    declared=$(sed -n 's/^GEAR_API [^(]*[ *]\([a-z_]*\)(.*/_\1/p' "$@" | sort)
    # zig's linker adds the two names that are left out.
    exported=$(show --exports-trie | awk '/^0x/ { print $2 }' |
        grep -vx -e __mh_dylib_header -e ___dso_handle | sort)
    [ "$exported" = "$declared" ] ||
        fail "exported or declared, but not both: $(printf '%s\n' "$exported" "$declared" | sort | uniq -u)"
}

library=$1/libsamegear.0.dylib
expect_exports clients/lib/samegear.h
