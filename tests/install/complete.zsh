# Prints what zsh would offer at the end of each line. It completes only on a terminal.
# usage: zsh -f complete.zsh FOLDER LINE...

zmodload zsh/zpty
export FOLDER=$1 TERM=dumb
shift

# All matches are put on the line, which is then printed from the word that was being completed.
export SETUP='
    fpath=($FOLDER $fpath)
    autoload -U compinit && compinit -uD
    insert-all() { _main_complete; compstate[insert]=all; compstate[list]=; }
    zle -C insert-all complete-word insert-all
    report() {
        local typed=$BUFFER
        zle insert-all
        [[ $BUFFER != $typed ]] || BUFFER=
        print -r -- "<<${BUFFER#${typed% *} }>>"
        BUFFER=
    }
    zle -N report
    bindkey "^I" report
    print "<<ready>>"'

zpty shell zsh -f -i
zpty -w shell 'eval $SETUP'
zpty -r shell reply '*<<ready>>*'
for line; do
    zpty -w -n shell "$line"$'\t'
    zpty -r shell reply '*<<*>>*'
    print -r -- ${${reply##*<<}%%>>*}
done
zpty -d shell
