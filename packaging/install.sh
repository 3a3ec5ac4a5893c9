#!/bin/sh
# Installs what files.txt lists, or removes it again. Run by mk/install.mk, which sets OUT, SYSTEM,
# VERSION and the folders. An installation lists its own files, so that removing or replacing it
# needs no build, and leaves nothing of an older version.
# usage: install.sh install|uninstall
set -eu
umask 022

fail() {
    echo "$1" >&2
    exit 1
}

# folder NAME VALUE: prints the value as an absolute path. Not every shell expands PREFIX=~/.local.
folder() {
    case $2 in
    *[\"\'\\\$%#\&\|,]* | *"
"*) fail "$1 is $2; a unit or a pkg-config file cannot hold \" ' \\ \$ % # & | or a comma in a path." ;;
    \~ | \~/*) echo "$HOME${2#\~}" ;;
    /*) echo "$2" ;;
    *) fail "$1 is \"$2\"; give an absolute path, such as $1=\"\$PWD/$2\"." ;;
    esac
}

PREFIX=$(folder PREFIX "$PREFIX")
PREFIX=${PREFIX%/}
LIBDIR=$(folder LIBDIR "${LIBDIR:-$PREFIX/lib}")
ZSHDIR=$(folder ZSHDIR "${ZSHDIR:-$PREFIX/share/zsh/site-functions}")
case ${DESTDIR:=} in \~/*) DESTDIR=$HOME${DESTDIR#\~} ;; esac
# Not in share/samegear: under ~/.local that is the private folder of the database.
MANIFEST=$DESTDIR$PREFIX/libexec/samegear/installed-files

# Prints a template with its names filled in. Each format has its own way to write a space.
fill() {
    case $1 in
    *.service.in) space='\\\\x20' ;;
    *) space='\\\\ ' ;;
    esac
    prefix=$(printf '%s\n' "$PREFIX" | sed "s/ /$space/g")
    libdir=$(printf '%s\n' "$LIBDIR" | sed "s/ /$space/g")
    # Under /usr the loader finds the library by itself.
    rpath="-Wl,-rpath,\${libdir} "
    [ "$PREFIX" != /usr ] || rpath=
    sed -e "s|@PREFIX@|$prefix|g; s|@BINDIR@|$prefix/bin|g; s|@LIBDIR@|$libdir|g" \
        -e "s|@DOCDIR@|$prefix/share/doc/samegear|g; s|@VERSION@|$VERSION|g; s|@RPATH@|$rpath|g" "$1"
}

# put MODE SOURCE FOLDER. By a rename, so that a running daemon keeps its program and never starts
# half an importer.
put() {
    name=${2##*/}
    path=$3/${name%.in}
    partial=$DESTDIR$path.partial
    rm -f "$partial"
    case $2 in
    *.in) fill "$2" >"$partial" ;;
    *) cp -P "$2" "$partial" ;;
    esac
    [ -L "$partial" ] || chmod "$1" "$partial"
    echo "$path" >>"$MANIFEST"
    echo "$path" >>"$MANIFEST.new"
    mv -f "$partial" "$DESTDIR$path"
}

put_row() {
    case $2 in
    LIBDIR*) target=$LIBDIR${2#LIBDIR} ;;
    ZSHDIR) target=$ZSHDIR ;;
    *) target=$PREFIX/$2 ;;
    esac
    mkdir -p "$DESTDIR$target"
    for source in $(echo "$3" | sed "s|OUT/|$OUT/|g"); do put "$1" "$source" "$target"; done
}

is_ours() {
    case ${1#"$PREFIX"}/ in */samegear/*) ;; *) false ;; esac
}

# Removes the files that stdin lists, and the folders of ours that this empties.
remove() {
    while IFS= read -r path; do
        rm -f "$DESTDIR$path"
        while path=${path%/*} && is_ours "$path" && rmdir "$DESTDIR$path" 2>/dev/null; do :; done
    done
}

refresh_loader() {
    case $SYSTEM:$DESTDIR:$PREFIX in
    linux::/usr | linux::/usr/local) PATH=$PATH:/sbin ldconfig || true ;;
    esac
}

install_all() {
    if ! mkdir -p "${MANIFEST%/*}" 2>/dev/null || [ ! -w "${MANIFEST%/*}" ]; then
        fail "Cannot write to $DESTDIR$PREFIX. Use sudo, or another place, such as PREFIX=~/.local."
    fi
    # By what was built: under sudo, the PATH may lack the shader compiler.
    vulkan=$SYSTEM
    [ ! -e "$OUT/installed/samegear.json" ] || vulkan=vulkan
    : >"$MANIFEST.new"
    while read -r only mode place sources; do
        case $only in all | "$SYSTEM" | "$vulkan") put_row "$mode" "$place" "$sources" ;; esac
    done <"$(dirname "$0")/files.txt"
    grep -Fvx -f "$MANIFEST.new" "$MANIFEST" | remove
    mv -f "$MANIFEST.new" "$MANIFEST"
    echo "Installed samegear $VERSION in $DESTDIR$PREFIX."
}

uninstall_all() {
    [ -e "$MANIFEST" ] || fail "make install has put nothing in $DESTDIR$PREFIX. Give the PREFIX that it had."
    [ -w "${MANIFEST%/*}" ] || fail "Cannot write to $DESTDIR$PREFIX. Use sudo."
    remove <"$MANIFEST"
    rm -f "$MANIFEST" "$MANIFEST.new"
    rmdir "${MANIFEST%/*}" 2>/dev/null || true
    echo "Removed samegear from $DESTDIR$PREFIX. Its databases are untouched."
}

case ${1:-} in
install) install_all ;;
uninstall) uninstall_all ;;
*) fail "usage: install.sh install|uninstall" ;;
esac
refresh_loader
