#!/bin/sh
# Prints the path of a program that Debian does not package. One that is not on PATH is installed
# from conda-forge into build/tools/.
# usage: tool.sh NAME=VERSION
set -eu

name=${1%%=*}
tools=$(cd "$(dirname "$0")/.." && pwd)/build/tools
prefix=$tools/$name

command -v "$name" && exit
if [ ! -e "$prefix/installed" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "$name is missing. Put $name ${1#*=} on PATH, or install micromamba: make then gets" \
            "$name from conda-forge, into build/tools/." >&2
        exit 1
    fi
    echo "Installing $name from conda-forge. Progress: build/tools/$name.log" >&2
    mkdir -p "$tools"
    rm -rf "$prefix"
    if ! micromamba create --yes --root-prefix "$tools/cache" --prefix "$prefix" \
        --override-channels --channel conda-forge "$1" >"$prefix.log" 2>&1 </dev/null; then
        tail -n 20 "$prefix.log" >&2
        echo "Could not install $name. Try again, or put $name ${1#*=} on PATH." >&2
        exit 1
    fi
    touch "$prefix/installed"
fi
echo "$prefix/bin/$name"
