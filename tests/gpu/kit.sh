#!/bin/sh
# kit.sh BUILD KIT FILE...
#
# Gathers the proof, those files of the folder BUILD, and the libraries that they need, into the
# folder KIT. It then runs on a machine that has only Python, a GPU's driver and a C library as new.
set -eu

build=$1
kit=$2
shift 2
rm -rf "$kit"
mkdir -p "$kit/lib" "$kit/tests/gpu"
cp tests/gpu/*.py "$kit/tests/gpu"

# The driver is loaded into the same process, and must meet the machine's own runtime.
runtime='/lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so'

for file in "$@"; do
    copy=$kit/${file#"$build"/}
    mkdir -p "$(dirname "$copy")"
    cp "$file" "$copy"
    if needed=$(ldd "$file" 2>/dev/null); then
        strip --strip-debug "$copy"
        echo "$needed" | awk '$3 ~ /^\// { print $3 }' | grep -Ev "$runtime" |
            xargs -r cp -t "$kit/lib"
    fi
done
echo "Copy $kit to the machine, and run tests/gpu/prove.py in it."
