#!/usr/bin/env bash
# A short run of the fault simulation. `go run ./bench/simulate` is the full one.
set -euo pipefail
go run ./bench/simulate -seeds 2 -kills 25
