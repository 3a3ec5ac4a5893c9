#!/bin/sh
# Prints a clang that compiles to wasm32, or fails. Apple's has no such target, and Homebrew keeps
# its own off the PATH.
for clang in ${WASM_CC:-clang /opt/homebrew/opt/llvm/bin/clang /usr/local/opt/llvm/bin/clang}; do
    if "$clang" --print-targets 2>/dev/null | grep -q wasm32; then
        echo "$clang"
        exit 0
    fi
done
exit 1
