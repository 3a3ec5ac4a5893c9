# shellcheck shell=bash

# Leaves the word to the shell's own completion of file names if $1 is "files". Bash 3 always does.
_samegear_offer() {
    [[ $1 == files ]] || compopt +o default 2>/dev/null
    local word
    for word in ${2-}; do
        if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
    done
}

# _PROGRAM_describe sets flags and the variables beside it, for a program or one of its commands.
_samegear_complete() {
    local program=$1 current=${COMP_WORDS[COMP_CWORD]} word at IFS=' '
    local flag='' named=0 seen=0 ended=0
    local flags with_value with_file first operands
    COMPREPLY=()
    "_${program}_describe" "$program"

    for ((at = 1; at < COMP_CWORD; at++)); do
        word=${COMP_WORDS[at]}
        if ((ended)); then
            seen=1
        elif [[ $word == [=:] ]]; then
            flag=${flag:-joined} # Bash splits a word at these signs
        elif [[ $flag ]]; then
            flag=''
        elif [[ $word == -- ]]; then
            ended=1
        elif [[ $word == -?* ]]; then
            if [[ $with_value == *" $word "* ]]; then flag=$word; fi
        elif ((!named)) && "_${program}_describe" "$program-$word"; then
            named=1
        else
            seen=1
        fi
    done

    if [[ $flag ]]; then
        if [[ $with_file == *" $flag "* ]]; then _samegear_offer files; else _samegear_offer text; fi
    elif [[ $operands == program ]] && ((ended && !seen)) && [[ $current != */* ]]; then
        _samegear_offer files "$(compgen -c -- "$current" | tr '\n' ' ')"
    elif ((!ended)) && [[ $current == -* || $program == samegeard ]]; then
        _samegear_offer text "$flags"
    elif [[ $first ]] && ((!seen)); then
        _samegear_offer text "$first"
    else
        _samegear_offer "${operands/program/files}"
    fi
}
