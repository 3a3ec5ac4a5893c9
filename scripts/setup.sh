#!/bin/sh
# Installs what some groups in packages.txt lack, with apt or Homebrew. With --check it installs
# nothing: it names what is missing, and fails. With --before-bundle, the build group comes
# without the tools for the dashboard and the overlay.
# usage: setup.sh [--check | --before-bundle] GROUP...
set -eu

TABLE=$(dirname "$0")/packages.txt
LOG=$(dirname "$0")/../build/setup.log

# The checks that packages.txt names.

program() { command -v "$1"; }
library() { pkg-config --exists "$1"; }
compiler() { echo '#include <stdio.h>' | ${CC:-cc} -E -; }
wasm_compiler() { "$(dirname "$0")/wasm-clang.sh"; }
linux_header() { [ "$(uname -s)" = Darwin ] || echo "#include <$1>" | gcc -E -; }
linux_program() { [ "$(uname -s)" = Darwin ] || program "$1"; }
linux_library() { [ "$(uname -s)" = Darwin ] || library "$1"; }
vulkan_manifest() { [ "$(uname -s)" = Darwin ] || ls "/usr/share/vulkan/$1"*.json; }
fonts() { [ "$(uname -s)" = Darwin ] || fc-list | grep -q .; }

node_at_least() {
    node -p process.versions.node |
        awk -F. -v major="$1" -v minor="$2" \
            '$1 > major || ($1 == major && $2 >= minor) { ok = 1 } END { exit !ok }'
}

browser() {
    program "${CHROMIUM:-chromium}" || program chromium-browser || program google-chrome ||
        [ -d "/Applications/Google Chrome.app" ] || [ -d /Applications/Chromium.app ]
}

# Prints, on one line, the packages of the given groups whose checks fail.
find_missing() {
    while read -r group debian homebrew check; do
        case " $* " in *" ${group:-#} "*) ;; *) continue ;; esac
        # shellcheck disable=SC2086 # a function's name, then its arguments
        if ! $check >/dev/null 2>&1 </dev/null; then
            if [ "$manager" = brew ]; then echo "$homebrew"; else echo "$debian"; fi
        fi
    done <"$TABLE" | grep -vx -- - | sort -u | paste -s -d ' ' -
}

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

remedy() {
    case $manager in
    apt) printf 'Install them with:\n  %s\n' \
        "${sudo}apt-get update && ${sudo}apt-get install --no-install-recommends $missing" ;;
    brew) printf 'Install them with:\n  %s\n' "brew install $missing" ;;
    *) echo "Those are Debian's names. Without apt or Homebrew, install their equivalents by hand." ;;
    esac
}

apt_get() {
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300 "$@" \
        >>"$LOG" 2>&1 </dev/null
}

install_with_apt() {
    if [ -n "$sudo" ]; then
        program sudo >/dev/null || fail "This needs root, and there is no sudo." "$(sudo='' remedy)"
        sudo true
    fi
    mkdir -p "$(dirname "$LOG")"
    : >"$LOG"
    echo "Installing them with ${sudo}apt-get, which may take minutes. Progress: build/setup.log"
    # One unreachable source fails the update, though the others may have all that we need.
    apt_get update || echo "apt-get update failed; trying with the package lists at hand." >&2
    apt_get install --no-install-recommends "$@" || fail "$(tail -n 20 "$LOG")" "$(remedy)"
}

only_check=false
bundle=bundle
case ${1:-} in
--check) only_check=true && shift ;;
--before-bundle) bundle='' && shift ;;
esac
[ $# -gt 0 ] || fail "usage: setup.sh [--check | --before-bundle] GROUP..."

case " $* " in
" build ") [ -d "$(dirname "$0")/../prebuilt" ] || set -- build "$bundle" ;;
*" build "*) set -- "$@" "$bundle" ;;
esac
case " $* " in *" test "*) set -- "$@" harness ;; esac

manager=none
if [ "$(uname -s)" = Darwin ]; then
    compiler >/dev/null 2>&1 || fail "There is no C compiler. Run: xcode-select --install"
    if program brew >/dev/null; then manager=brew; fi
elif program apt-get >/dev/null; then
    manager=apt
fi
case "$manager $only_check $* " in "apt false"*" build "*) set -- "$@" vulkan ;; esac
sudo=
[ "$(id -u)" = 0 ] || sudo='sudo '

missing=$(find_missing "$@")
[ -n "$missing" ] || exit 0
if $only_check || [ $manager = none ]; then
    fail "Missing packages: $missing" "$(remedy)"
fi

echo "Missing packages: $missing"
# shellcheck disable=SC2086 # one argument for each package
case $manager in
apt) install_with_apt $missing ;;
brew) brew install $missing ;;
esac

missing=$(find_missing "$@")
[ -z "$missing" ] || fail "Installed, but still not usable: $missing" \
    "An older copy may come first on PATH. See the checks in scripts/packages.txt."
