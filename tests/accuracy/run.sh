#!/usr/bin/env bash
# run.sh DAEMON CORPUS [SCENARIO...]: runs the scorer against a daemon with a scratch database.
set -euo pipefail

here=$(dirname "$0")
scratch=$(mktemp -d)
mkfifo "$scratch/ready"
"$1" --db "$scratch/runs.db" --http 127.0.0.1:0 --zmq 'tcp://127.0.0.1:*' >"$scratch/ready" &
daemon=$!
trap 'kill "$daemon" 2>/dev/null && wait "$daemon"; rm -rf "$scratch"' EXIT

exec 3<"$scratch/ready"
if ! read -r -t 30 -u 3 line || [[ ! $line =~ http://[0-9.:]+ ]]; then
    echo "$1 did not start" >&2
    exit 2
fi
python3 -B "$here/score.py" "${BASH_REMATCH[0]}" "${@:2}"
