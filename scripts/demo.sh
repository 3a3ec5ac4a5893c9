#!/usr/bin/env bash
# Starts a daemon on a scratch database, pushes real recordings to it over ZeroMQ, and prints the
# address of a comparison. It serves until it is stopped, and then leaves nothing behind.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=${SAMEGEAR_BUILD:-$root/build}
data=$root/tests/data
scratch=$(mktemp -d)
for variable in $(compgen -e SAMEGEAR_); do unset "$variable"; done

mkfifo "$scratch/ready"
"$build/samegeard" --db "$scratch/demo.db" --http 127.0.0.1:0 --zmq 'tcp://127.0.0.1:*' \
    >"$scratch/ready" &
daemon=$!
trap 'kill "$daemon" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
trap 'exit 0' INT TERM HUP

exec 3<"$scratch/ready"
read -r -u 3 ready
export SAMEGEAR_NO_GIT=1 SAMEGEAR_URL=http://${ready##*http://}

# Prints the new run's id, and what else the command says only if it fails.
import() {
    "$build/samegear" import "$@" 2>"$scratch/log" || { cat "$scratch/log" >&2 && return 1; }
}

# Prints the variant that a recording's name stands for; tests/data/README.md has the key.
variant() {
    local lighting=$1 blur=$2 alternate=$3
    if ((alternate != 0)); then
        echo "interleaved"
    elif ((lighting != 1000)); then
        printf 'lighting %+d%%\n' $(((lighting - 1000) / 10))
    elif ((blur != 1000)); then
        printf 'blur %+d%%\n' $(((blur - 1000) / 10))
    else
        echo "baseline"
    fi
}

# recorded ARCHIVE BENCHMARK PATTERN...: imports the archive's matching runs, and prints their ids.
recorded() {
    local folder=$scratch/$1 benchmark=$2 gpu driver pattern file load lighting blur alternate name
    mkdir -p "$folder"
    tar -xzf "$data/$1.tar.gz" -C "$folder"
    IFS=, read -r gpu driver <"$folder/device.txt"
    for pattern in "${@:3}"; do
        for file in "$folder"/$pattern.csv; do
            IFS=_. read -r _ load lighting blur alternate _ <<<"${file##*/}"
            name=$(variant "$lighting" "$blur" "$alternate")
            import "$file" --unit ns --project renderer --benchmark "$benchmark" --gpu "$gpu" \
                --driver "${driver# }" --api CUDA --variant "$name" --title "$name, load $load"
        done
    done
}

# commits NUMBER...: imports those runs of the H100 as one made-up commit a day.
commits() {
    local number day=10 parent='' commit
    for number; do
        commit=$(printf '%08x' "$(cksum <<<"$number" | cut -d ' ' -f 1)")
        import "$scratch/h100/$number"_*.csv --unit ns --project renderer --benchmark nightly \
            --gpu "NVIDIA H100 80GB HBM3" --branch main --commit "$commit" --parent-commit "$parent" \
            --committed-at "2026-03-$((day++))T12:00:00Z" --title "made-up commit $commit"
        parent=$commit
    done
}

for trace in devtools.json gpu.json gpu.pftrace; do
    import "$data/chromium/$trace.gz" --project webgpu --benchmark scene >/dev/null
done
recorded h200 light-frame '*_cool_1000_1000_0' '*_hot_1000_1000_0' >/dev/null
recorded h100-twin light-frame '*' >/dev/null
recorded h100 heavy-frame '00[0-9]_*' '011_*' '016_*' '076_*' '079_*' '108_*' >/dev/null
commits 087 020 040 091 049 053 070 010 057 030 102 036 092 106 >/dev/null
baseline=$(recorded h100 heavy-frame '035_*')
candidate=$(recorded h100 heavy-frame '089_*')

cat <<EOF

Two real runs on an NVIDIA H100. The candidate's lighting pass does 5% less work, but the GPU
throttled while it ran, so its plain mean is higher.

EOF
"$build/samegear" compare "$baseline" "$candidate"
cat <<EOF

Open the comparison:  $SAMEGEAR_URL/compare?baseline=$baseline&candidate=$candidate
A 3% step in history: $SAMEGEAR_URL/history
In another terminal:  SAMEGEAR_URL=$SAMEGEAR_URL build/samegear runs
Ctrl-C stops the demo, and removes its database.
EOF
wait "$daemon"
