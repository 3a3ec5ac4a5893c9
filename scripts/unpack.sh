#!/bin/sh
# Prints the path of a server that tests or benchmarks run. Installing Debian's package would start
# it, on every address. So one that is not on PATH is only unpacked, into build/tools/, and its
# programs are linked from build/tools/bin/. That needs no root.
# usage: unpack.sh nginx|prometheus|victoria-metrics
set -eu

name=${1:?usage: unpack.sh PACKAGE}
tools=$(cd "$(dirname "$0")/.." && pwd)/build/tools
root=$tools/$name
PATH=$PATH:/usr/sbin:$tools/bin

fail() {
    echo "$1 Put $name on PATH." >&2
    exit 1
}

# A container may have no package lists, or stale ones, and only root can update the system's.
download_with_own_lists() {
    mkdir -p lists/partial
    set -- -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD/lists"
    apt-get "$@" update && apt-get "$@" download "$name"
}

command -v "$name" && exit
command -v apt-get >/dev/null || fail "There is no apt-get to fetch $name with."

echo "Unpacking Debian's $name into build/tools/." >&2
rm -rf "$root"
mkdir -p "$root" "$tools/bin"
cd "$root"
{ apt-get download "$name" || download_with_own_lists; } >"$root.log" 2>&1 ||
    fail "Could not download $name; see build/tools/$name.log."
dpkg-deb --extract ./*.deb .
rm -rf ./*.deb lists
for program in usr/bin/* usr/sbin/*; do
    if [ -f "$program" ]; then ln -sf "../$name/$program" "$tools/bin/"; fi
done
command -v "$name" || fail "Debian's package has no program of that name."
