#!/bin/sh
# Makes the Debian package from the finished build. Run by mk/dist.mk, which sets what install.sh
# needs. It takes no root.
# usage: pack.sh PACKAGE_FILE
set -eu
umask 022

here=$(dirname "$0")
work=$1.work
root=$work/debian/samegear
docs=$root/usr/share/doc/samegear
libdir=/usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)

# Whoever builds the package answers for it.
maintainer() {
    name=${DEBFULLNAME:-$(git config user.name 2>/dev/null || echo "The samegear authors")}
    echo "$name <${DEBEMAIL:-$(git config user.email 2>/dev/null || echo root@localhost)}>"
}

# Prints a template, with each @NAME@ taken from the environment.
fill() {
    awk -F @ '{ for (i = 1; i <= NF; i++) printf "%s", i % 2 ? $i : ENVIRON[$i]; print "" }' "$1"
}

stage() {
    DESTDIR=$root PREFIX=/usr LIBDIR=$libdir ZSHDIR=/usr/share/zsh/vendor-completions \
        packaging/install.sh install >/dev/null
    rm "$root/usr/libexec/samegear/installed-files" # dpkg keeps its own list
    gzip -9n "$root"/usr/share/man/man1/*
    install -D -m 644 "$here/lintian-overrides" "$root/usr/share/lintian/overrides/samegear"
}

# on_binaries ROOT COMMAND...: runs the command on every program and shared library.
on_binaries() {
    folder=$1/usr
    shift
    find "$folder" -type f \( -perm -100 -o -name '*.so' -o -name '*.so.*' \) -exec "$@" {} +
}

strip_all() {
    set -- strip --enable-deterministic-archives --remove-section=.comment --remove-section=.note
    on_binaries "$root" "$@" --strip-unneeded
    "$@" --strip-debug "$root$libdir"/*.a
}

write_notices() {
    {
        printf 'samegear:\n\n'
        cat "$docs/LICENSE"
        printf '\nuPlot, which the daemon holds for its dashboard:\n\n'
        cat "$docs/LICENSE.uplot"
    } >"$docs/copyright"
    rm "$docs"/LICENSE*
    fill "$here/changelog.in" | gzip -9n >"$docs/changelog.gz"
}

# dpkg-shlibdeps wants a source package around it.
find_depends() (
    cd "$work"
    printf 'Source: samegear\n\nPackage: samegear\nArchitecture: any\n' >debian/control
    # RETURNING needs a newer SQLite than the functions that we call would show.
    echo 'libsqlite3 0 libsqlite3-0 (>= 3.35)' >debian/shlibs.local
    on_binaries debian/samegear dpkg-shlibdeps --warnings=0 -O >depends
    sed -n 's/^shlibs:Depends=//p' depends
)

write_control() {
    mkdir "$root/DEBIAN"
    DEPENDS=$(find_depends)
    SIZE=$(du -sk --apparent-size "$root/usr" | cut -f 1)
    export DEPENDS SIZE
    fill "$here/control.in" >"$root/DEBIAN/control"
    install -m 755 "$here/postinst" "$here/prerm" "$here/postrm" "$root/DEBIAN"
    echo "libsamegear 0 samegear (>= $VERSION)" >"$root/DEBIAN/shlibs"
    echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
    (cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
}

: "${SOURCE_DATE_EPOCH:=$(git log -1 --format=%ct 2>/dev/null || stat -c %Y Makefile)}"
ARCHITECTURE=$(dpkg --print-architecture)
MAINTAINER=$(maintainer)
DATE=$(date -uR -d "@$SOURCE_DATE_EPOCH")
export SOURCE_DATE_EPOCH ARCHITECTURE MAINTAINER DATE

rm -rf "$work"
stage
strip_all
write_notices
write_control
dpkg-deb --root-owner-group --build "$root" "$1" >/dev/null
rm -rf "$work"
echo "Maintainer: $MAINTAINER (DEBFULLNAME and DEBEMAIL set it)" >&2
