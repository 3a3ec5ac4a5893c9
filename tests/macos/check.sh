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

library=$1/libsamegear-metal.dylib
expect_exports clients/lib/samegear.h clients/metal/samegear_metal.h

# dyld reads pairs of pointers: to our function, which it only moves, then to Apple's.
pointers=$(show --rebase --bind |
    awk '$2 == "__interpose" { print $3, (NF > 4 ? $6 ":" $7 : "ours") }' | LC_ALL=C sort | cut -d ' ' -f 2)
[ "$(echo "$pointers" | paste -d ' ' - - | LC_ALL=C sort)" = "\
ours CoreGraphics:_CGDirectDisplayCopyCurrentMetalDevice
ours Metal:_MTLCopyAllDevices
ours Metal:_MTLCopyAllDevicesWithObserver
ours Metal:_MTLCreateSystemDefaultDevice" ] || fail "its interpose section is wrong: $pointers"

# Whatever it loads, the app has to load too.
loaded=$(show --dylibs-used | sed -n 's|.*/\([^/.]*\).* (compat.*|\1|p' | LC_ALL=C sort | xargs)
[ "$loaded" = "CoreGraphics Metal libSystem libobjc libsamegear-metal libzmq" ] ||
    fail "it loads other libraries than it should: $loaded"
