#!/bin/sh
# Runs a command where only loopback exists, because some agent CLIs call home whatever their base URL.
set -e
[ "$(uname)" = Linux ] || exec "$@"
[ "$(id -u)" = 0 ] || user=--map-root-user
exec unshare --net $user sh -c 'ip link set lo up && exec "$@"' sh "$@"
