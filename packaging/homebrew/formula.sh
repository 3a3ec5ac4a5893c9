#!/bin/sh
# Prints the Homebrew formula for a tarball. Without a URL, the formula reads it where it lies.
# usage: formula.sh TARBALL [URL]
set -eu

sum=$({ sha256sum || shasum -a 256; } <"$1" 2>/dev/null)
URL=${2:-file://$(cd "$(dirname "$1")" && pwd | sed 's/ /%20/g')/$(basename "$1")} SHA256=${sum%% *} \
    awk -F @ 'NF == 3 { $0 = $1 ENVIRON[$2] $3 } { print }' "$(dirname "$0")/samegear.rb.in"
