#!/bin/sh
# Installs the pinned agent CLIs. Some of them, and npm 12, need a newer Node than agentteam does.
set -e
cd "$(dirname "$0")/clis"
if [ ! -x node/bin/node ] && [ "$(node -p 'parseInt(process.versions.node)')" -lt 24 ]; then
  if ! command -v micromamba >/dev/null; then
    echo 'These tests need Node 24 or later. Run them under it, or install micromamba, which then fetches it.' >&2
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$PWD/node" --channel conda-forge nodejs=24
fi
[ "$1" = --node-only ] && exit
PATH="$PWD/node/bin:$PATH"
npm install --no-save --no-audit --no-fund
cd older
npm install --no-save --no-audit --no-fund
