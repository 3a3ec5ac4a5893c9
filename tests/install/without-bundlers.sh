#!/bin/sh
# Runs a command with stand-ins that fail for all that a release's tarball must do without.
# usage: without-bundlers.sh COMMAND...
set -eu

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
for name in npm npx node esbuild wasm-ld wasm-clang git; do
    printf '#!/bin/sh\necho "%s was run" >&2\nexit 1\n' "$name" >"$folder/$name"
    chmod +x "$folder/$name"
done
PATH=$folder:$PATH WASM_CC=wasm-clang "$@"
