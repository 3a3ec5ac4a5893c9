#!/bin/sh
# Uses an installation as a new user would, and fails at the first thing that does not work.
# pkg-config must be able to find it.
# usage: use.sh PREFIX
set -eu

example=$(cd "$(dirname "$0")/../.." && pwd)/examples/record.c
bin=$1/bin
work=$(mktemp -d)
daemon=
trap '[ -z "$daemon" ] || kill "$daemon"; rm -rf "$work"' EXIT
cd "$work"
export HOME="$work" SAMEGEAR_NO_GIT=1

# expect PATTERN COMMAND...: its output holds the pattern. A regression's exit status is 1.
expect() {
    pattern=$1
    shift
    if ! { "$@" >output 2>&1 || [ $? = 1 ]; } || ! grep -q -e "$pattern" output; then
        echo "$* did not print $pattern, but:" >&2
        head -c 2000 output >&2
        exit 1
    fi
}

get() { curl -qsSf --noproxy '*' "$SAMEGEAR_URL$1"; }
post() { curl -qsSf --noproxy '*' --data-binary "@$1" "$SAMEGEAR_URL/api/v1/runs"; }
times_of() { awk -v ms="$1" 'BEGIN { print "blur_ms"; for (i = 0; i < 400; i++) print ms + i % 7 / 1000 }'; }

start_daemon() {
    mkfifo ready
    "$bin/samegeard" --db runs.db --http 127.0.0.1:0 --zmq 'tcp://127.0.0.1:*' >ready &
    daemon=$!
    read -r line <ready
    SAMEGEAR_URL=$(echo "$line" | grep -o 'http://[^ /]*')
    SAMEGEAR_ENDPOINT=$(get /api/v1/health | grep -o 'tcp://[^"]*')
    export SAMEGEAR_URL SAMEGEAR_ENDPOINT
}

# build_and_record FLAGS: the flags are quoted for a shell, as pkg-config prints them.
build_and_record() {
    eval "set -- $1"
    cc "$example" -o record "$@"
    expect blur "$bin/samegear" show "$(./record)"
}

times_of 1 >before.csv
times_of 2 >after.csv
expect slower "$bin/samegear" compare before.csv after.csv

start_daemon
before=$("$bin/samegear" import before.csv)
after=$(post after.csv | sed 's/.*"id": *"\([^"]*\)".*/\1/')
expect slower "$bin/samegear" compare "$before" "$after"

expect '/main.js' get /
static=$(grep -o '/static/[0-9]*' output | head -n 1)
expect 'Permission is hereby granted' get "$static/vendor/uplot.js"
for bundle in overlay.js overlay.mjs; do
    expect AGFzbQ get "/$bundle" # how WebAssembly starts, in base64
done
expect export get /overlay-editor.js

build_and_record "$(pkg-config --cflags --libs samegear)"
if [ "$(uname -s)" = Linux ]; then
    expect 'NEEDED.*\[libsamegear.so.0]' readelf -d record
    build_and_record "$(pkg-config --static --cflags --libs samegear | sed 's/-lsamegear/-l:libsamegear.a/')"
fi

if [ -e "$bin/samegear-vulkan-example" ] && ls /usr/share/vulkan/icd.d/lvp_icd* >/dev/null 2>&1; then
    export XDG_RUNTIME_DIR="$work"
    "$bin/samegear" record --id-file id -- "$bin/samegear-vulkan-example" --frames 5 >/dev/null
    expect lighting "$bin/samegear" show "$(cat id)"
    expect "ok  *vulkan times" "$bin/samegear" doctor
fi
echo "$1 works"
