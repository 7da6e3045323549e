#!/usr/bin/env bash
# Prints the folder of the zig that releases are built with. The first time, it
# installs its makers' package from PyPI.
set -euo pipefail
version=0.17.1
prefix=${MEMVAULT_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/memvault-ci}/zig-$version
[[ -x $prefix/ziglang/zig ]] || python3 -m pip install --quiet --target "$prefix" "ziglang==$version" >&2
echo "$prefix/ziglang"
