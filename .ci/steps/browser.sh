#!/usr/bin/env bash
# Type-checks the viewer's scripts, and tests its pages in headless Chromium and Firefox.
set -euo pipefail
missing=()
command -v "${CHROMIUM:-chromium}" >/dev/null || missing+=(chromium)
command -v "${FIREFOX:-firefox-esr}" >/dev/null || missing+=(firefox-esr)
if ((${#missing[@]})); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi
(cd internal/viewer/browser && npm ci --no-audit --no-fund --prefer-offline --silent && npx tsc -p .)
go test -count=1 -timeout 15m -tags browser -run TestBrowser -v ./internal/viewer
