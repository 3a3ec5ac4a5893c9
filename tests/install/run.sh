#!/bin/sh
# `make test-install`: installs the last commit in each way that a user can, deletes the sources, and
# uses what is left.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
project=$(cd "$here/../.." && pwd)
jobs=-j$(getconf _NPROCESSORS_ONLN)

fail() {
    echo "$1" >&2
    exit 1
}

step() { echo "== $1"; }
quietly() { "$@" >"$work/log" 2>&1 || fail "$(tail -n 40 "$work/log")"; }
use() { PKG_CONFIG_PATH=$1/lib/pkgconfig "$here/use.sh" "$1"; }

from_clone() {
    step "A clone, installed and then deleted"
    git clone -q "file://$project" clone
    quietly make -C clone "$jobs"
    quietly make -C clone install PREFIX="$work/from-clone"
    quietly make -C clone deb homebrew
    quietly ruby -c clone/build/samegear.rb
    quietly node clone/tests/e2e/completions.test.js
    mv clone/build/*.deb clone/build/*.tar.gz .
    rm -rf clone
    use "$work/from-clone"
}

from_tarball() {
    step "The tarball, with no npm, bundler or WebAssembly compiler"
    mkdir unpacked
    tar -xzf ./*.tar.gz -C unpacked --strip-components 1
    quietly "$here/without-bundlers.sh" make -C unpacked "$jobs" install PREFIX="$work/from-tarball"
    rm -rf unpacked
    use "$work/from-tarball"

    quietly make -C "$project" uninstall PREFIX="$work/from-tarball"
    [ -z "$(find from-tarball -name '*samegear*')" ] || fail "make uninstall left files"
}

from_package() {
    step "The Debian package"
    quietly apt-get install -y --no-install-recommends ./*.deb
    [ -z "$(find /etc/systemd -name 'samegear*')" ] || fail "It enabled a service."
    use /usr

    dpkg -L samegear | grep samegear >listed
    quietly apt-get purge -y samegear
    while read -r path; do [ ! -e "$path" ] || fail "A purge left $path"; done <listed
}

if [ "${THROWAWAY:-}" != 1 ] || [ "$(id -u)" != 0 ]; then
    fail "This installs and purges the package samegear. Run it as root in a Debian container, with THROWAWAY=1."
fi
"$project/scripts/setup.sh" build deb install

unset MAKEFLAGS MAKELEVEL
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
from_clone
from_tarball
from_package
echo "Every way to install works."
