#!/bin/sh
# Copies the SOURCEs, and all of ours that they include, into FOLDER, in a form that builds inside
# any app with no settings. Files and inner symbols get a prefix, since Xcode finds a header by its
# bare name, and the app may have an error_set of its own. Needs POSIX tools only.
# usage: ios-kit.sh FOLDER SOURCE...
set -eu

# A sed program: clients/lib/queue.h becomes gear_lib_queue.h. Public headers keep their names.
FLATTEN='
s|"clients/[a-z]*/\(samegear[a-z_]*\.h\)"|"\1"|
s|"clients/\([a-z]*\)/|"gear_\1_|
s|"common/|"gear_common_|
s|<\(samegear[a-z_]*\.h\)>|"\1"|'

# Prints the condition under which a file is compiled, if it has one.
condition() {
    case $1 in
    *_no_zmq.c) echo '#ifndef SAMEGEAR_ZMQ' ;;
    *_zmq.c | common/link.c | common/dial.c | common/curve.c) echo '#ifdef SAMEGEAR_ZMQ' ;;
    *_darwin.c) echo '#ifdef __APPLE__' ;;
    *_linux.c) echo '#ifdef __linux__' ;;
    esac
}

flatten() {
    guard=$(condition "$1")
    case $1 in *.c) echo '#include "gear_settings.h"' ;; esac
    [ -z "$guard" ] || echo "$guard"
    sed "/^#include/{$FLATTEN
}" "$1"
    [ -z "$guard" ] || echo '#endif'
}

gather() {
    copy=$kit/$(echo "\"$1\"" | sed "$FLATTEN" | tr -d '"')
    if [ -e "$copy" ] || [ ! -e "$1" ]; then return; fi
    flatten "$1" >"$copy"
    # shellcheck disable=SC2013 # our paths have no spaces
    for header in $(sed -n 's/^#include "\(.*\)".*/\1/p' "$1"); do
        gather "$header"
    done
    for ending in .c _darwin.c _linux.c; do
        gather "${1%.h}$ending"
    done
}

# Prints the functions and variables that the files define for each other, which clang-format puts
# in the first column.
inner_symbols() {
    awk '
    function last_word(text) { sub(/ *[(=;[].*/, "", text); sub(/.*[ *]/, "", text); return text }
    { sub(/^__attribute__[(][(].*[)][)]( |$)/, "") }
    /^(static|extern|typedef)/ { name = ""; next }
    /^[a-zA-Z_][^(]*[ *][^(]*[=;]/ && !/^(struct|union|enum) [a-z_]*( [{].*|;)/ { print last_word($0) }
    /^[a-zA-Z_][^=]*[(]/ { name = last_word($0) }
    /;$/ { name = "" }
    /^[{]/ && name != "" { print name; name = "" }
    ' "$@" | grep -v '^gear_' | sort -u
}

kit=$1
shift
rm -rf "$kit"
mkdir -p "$kit"
for source; do
    gather "$source"
done
cp clients/ios/* LICENSE "$kit"
inner_symbols "$kit"/*.c | sed 's/.*/#define & samegear_&/' >>"$kit/gear_settings.h"
