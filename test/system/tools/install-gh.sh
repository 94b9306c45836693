#!/bin/sh
# Installs the gh that the tests of pull requests run. They never use one that is on the machine already.
set -e
prefix="$(cd "$(dirname "$0")" && pwd)/gh"
[ -x "$prefix/bin/gh" ] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge gh=2.102.0
