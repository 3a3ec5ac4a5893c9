#!/bin/sh
# Packs the files that git tracks, with some files of build/ as prebuilt/. Equal inputs give equal
# bytes.
# usage: dist.sh TARBALL BUILT_FILE...
set -eu

tarball=$1
shift
name=$(basename "$tarball" .tar.gz)
work=build/dist

if [ ! -e .git ]; then
    echo "A tarball is made from a git clone, and this is none." >&2
    exit 1
fi

git diff --quiet HEAD || echo "The tarball holds changes that are not committed." >&2

rm -rf "$work"
mkdir -p "$work/$name/prebuilt"
git ls-files -z >"$work/tracked"
tar -cf "$work/tracked.tar" --null -T "$work/tracked"
tar -xf "$work/tracked.tar" -C "$work/$name"
for file; do
    copy=$work/$name/prebuilt/${file#build/}
    mkdir -p "${copy%/*}"
    cp "$file" "$copy"
done
cp packaging/prebuilt.md "$work/$name/prebuilt/README.md"

time=$(TZ=UTC git log -1 --format=%cd --date=format-local:%Y-%m-%dT%H:%M:%SZ)
(
    cd "$work"
    chmod -R u=rwX,go=rX "$name"
    find "$name" -exec touch -h -d "$time" {} +
    find "$name" | LC_ALL=C sort >listed
    COPYFILE_DISABLE=1 tar -cf whole.tar --format=ustar --owner=0 --group=0 --numeric-owner \
        --no-recursion -T listed
)
gzip -9n <"$work/whole.tar" >"$tarball"
rm -rf "$work"
