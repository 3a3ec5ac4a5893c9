#!/usr/bin/env bash
# Prints what Bash would offer at the end of each line.
# usage: complete.bash FOLDER LINE...

# shellcheck disable=SC1090 # made by the build
for file in "$1"/*; do source "$file"; done
shift

compopt() { offers_files=false; }

for line; do
    read -ra COMP_WORDS <<<"${line//=/ = }"
    if [[ $line == *' ' ]]; then COMP_WORDS+=(''); fi
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) offers_files=true
    "_${COMP_WORDS[0]}"
    if ((${#COMPREPLY[@]} == 0)) && $offers_files; then
        compgen -f -- "${COMP_WORDS[COMP_CWORD]}" | xargs echo
    else
        echo "${COMPREPLY[*]}"
    fi
done
