#!/bin/sh
# Stands in for launchctl, with its state in the folder $STATE. It reads the agent with $PYTHON's
# plist parser and really runs it. Like launchd, it lists an agent until its process has ended.
set -eu
PATH=/usr/bin:/bin

run_agent() {
    "$PYTHON" -c '
import os, plistlib, sys
agent = plistlib.load(open(sys.argv[1], "rb"))
for fd, key in (1, "StandardOutPath"), (2, "StandardErrorPath"):
    os.dup2(os.open(agent[key], os.O_WRONLY | os.O_CREAT | os.O_APPEND), fd)
print(os.getpid(), file=open(sys.argv[2], "w"), flush=True)
os.execv(agent["ProgramArguments"][0], agent["ProgramArguments"])' "$1" "$STATE/pid" || true
    rm -f "$STATE/pid"
}

is_listed() { [ -e "$STATE/loaded" ] || [ -e "$STATE/pid" ]; }

domain=gui/$(id -u)
case "$1 $2" in
"enable $domain/local.samegear") ;;
"bootstrap $domain")
    if is_listed; then exit 5; fi
    touch "$STATE/loaded"
    (exec </dev/null >/dev/null 2>&1; run_agent "$3") &
    ;;
"bootout $domain/local.samegear")
    rm "$STATE/loaded"
    if pid=$(cat "$STATE/pid"); then kill "$pid" || true; fi
    ;;
"print $domain/local.samegear")
    is_listed || exit 113
    if pid=$(cat "$STATE/pid"); then printf '%s = {\n\tpid = %s\n}\n' "$2" "$pid"; fi
    ;;
*) exit 64 ;;
esac
