#!/usr/bin/env bash
# Downloads both embedding models, and checks them against their reference.
set -euo pipefail
go test -tags model -run Reference ./index/embed
