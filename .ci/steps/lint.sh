#!/usr/bin/env bash
# Lints all Go code, tests included, and checks that it builds for each system.
set -euo pipefail
prefix=$MEMVAULT_CI_CACHE/golangci-lint
[[ -x $prefix/bin/golangci-lint ]] || micromamba create -y -q -p "$prefix" -c conda-forge 'golangci-lint=2.12'
"$prefix/bin/golangci-lint" run ./...
for system in darwin windows; do
  CGO_ENABLED=0 GOOS=$system go vet ./...
done
