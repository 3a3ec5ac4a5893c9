#!/bin/sh
# Prints web/index.html as the daemon serves it: with its files under PREFIX, one style sheet, and a
# preload for all that the MODULEs import. Without those, a browser would find the modules one level
# of imports at a time. A MODULE named early.js goes before all else, and runs as soon as it has
# come. Needs POSIX tools only.
# usage: link-page.sh PREFIX MODULE...    (paths under web/)
set -eu

awk -v prefix="$1" -v modules="$(shift && echo "$*")" '
function resolve(from, path) {
    sub(/[^\/]*$/, "", from)
    sub(/^\.\//, "", path)
    while (sub(/^\.\.\//, "", path))
        sub(/[^\/]*\/$/, "", from)
    return from path
}

function preload(module,    file, line, words) {
    if (seen[module]++)
        return
    printf "    <link rel=\"modulepreload\" href=\"%s/%s\" />\n", prefix, module
    file = "web/" module
    while ((getline line <file) > 0) {
        if (line ~ /^(import|export|[}]).* "\.\.?\/[^"]*\.js";$/ && split(line, words, "\"") == 3)
            preload(resolve(module, words[2]))
    }
    close(file)
}

BEGIN { count = split(modules, roots, " ") }
/rel="icon"/ {
    for (i = 1; i <= count; i++) {
        if (roots[i] !~ /\/early\.js$/)
            continue
        preload(roots[i])
        printf "    <script type=\"module\" async src=\"%s/%s\"></script>\n", prefix, roots[i]
    }
}
/rel="stylesheet"/ {
    if (sheets++)
        next
    sub(/href="[^"]*"/, "href=\"/styles.css\"")
}
/<\/head>/ {
    for (i = 1; i <= count; i++)
        preload(roots[i])
}
/(href|src)="\/[^"]*\.(css|js|svg)"/ { sub(/="\//, "=\"" prefix "/") }
{ print }
' web/index.html
