#!/usr/bin/env bash
# Type-checks the viewer's scripts, and tests its pages in headless Chromium.
set -euo pipefail
if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium >/dev/null
fi
(cd internal/viewer/browser && npm ci --no-audit --no-fund --prefer-offline --silent && npx tsc -p .)
go test -count=1 -tags browser -run TestBrowser -v ./internal/viewer
