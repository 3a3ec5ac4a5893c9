#!/bin/sh
# Fills FOLDER with what a build for macOS needs beside the C library: the stubs of Apple's
# libraries, and this machine's headers and symbols of each pkg-config LIBRARY. Only the libraries'
# own headers go in, so that no header of Linux can be found.
# usage: sdk.sh FOLDER LIBRARY...
set -eu

HEADERS='cmocka.h curl/curl.h expat.h expat_external.h jansson.h jansson_config.h microhttpd.h
    sodium.h sodium/core.h sqlite3.h zconf.h zlib.h zmq.h zstd.h zstd_errors.h'

sdk=$1
shift
rm -rf "$sdk"
mkdir -p "$sdk/include" "$sdk/lib"

for header in $HEADERS; do
    # shellcheck disable=SC2046 # one argument for each flag
    path=$(echo "#include <$header>" | ${CC:-cc} $(pkg-config --cflags "$@") -M -MG -x c - |
        tr ' ' '\n' | grep -m 1 "/$header\$")
    case $header in */*) path=$(dirname "$path") ;; esac
    ln -s "$path" "$sdk/include/"
done

for library; do
    name=$(pkg-config --libs-only-l "$library" | sed 's/^-l\([^ ]*\).*/lib\1/')
    file=$(pkg-config --variable=libdir "$library")/$name.so
    [ -e "$file" ] || file=$(${CC:-cc} -print-file-name="$name.so")
    symbols=$(llvm-nm --dynamic --defined-only --just-symbol-name "$file")
    cat >"$sdk/lib/$library.tbd" <<EOF
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos, x86_64-macos ]
install-name: '/usr/local/lib/$name.dylib'
exports:
  - targets: [ arm64-macos, x86_64-macos ]
    symbols: [ $(echo "$symbols" | sed 's/@.*//; s/^/_/' | paste -s -d , - | sed 's/,/, /g') ]
...
EOF
done

for stub in "$(dirname "$0")"/stubs/*.tbd; do
    name=$(basename "$stub" .tbd)
    case $name in
    lib*) folder=$sdk/lib ;;
    *) folder=$sdk/Frameworks/$name.framework ;;
    esac
    mkdir -p "$folder"
    cp "$stub" "$folder"
done
