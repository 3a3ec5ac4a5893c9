#!/bin/sh
# Stands in for `systemctl --user`. It starts nothing, and keeps its orders and each unit's state in
# the folder $STATE. A unit that names refused.db fails to start.
set -eu
PATH=/usr/bin:/bin

fail() {
    echo "$1" >&2
    exit 1
}

[ "$1" = --user ] || fail "only --user is expected"
[ -z "${NO_BUS:-}" ] || fail "Failed to connect to bus: No medium found"
shift
[ "$1" = show ] || echo "$*" >>"$STATE/orders"

case $1 in
show) cat "$STATE/$3" 2>/dev/null || echo ActiveState=inactive ;;
stop | disable) rm -f "$STATE"/samegear.* ;;
start)
    ! grep -q refused.db "$HOME/.config/systemd/user/samegear.service" ||
        fail "Job for samegear.service failed."
    printf 'MainPID=4242\nActiveState=active\n' >"$STATE/samegear.service"
    ;;
esac
