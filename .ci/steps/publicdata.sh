#!/usr/bin/env bash
# Runs the tests that read public data sets.
set -euo pipefail
if [[ -z ${MEMVAULT_TEST_DATA:-} ]]; then
  echo "MEMVAULT_TEST_DATA is not set; skipping"
  exit
fi
mapfile -t packages < <(grep -rl --include='*_test.go' '^//go:build.*publicdata' . | xargs -n1 dirname | sort -u)
go test -tags publicdata "${packages[@]}"
