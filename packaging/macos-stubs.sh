#!/usr/bin/env bash
# Writes linker stubs for the macOS libraries that Go's standard library calls
# and zig does not carry. The symbols come from Go's own source, so a release
# needs nothing from Apple's SDK.
#
# usage: packaging/macos-stubs.sh DIR
set -euo pipefail
dir=$1

# stub FILE LIBRARY
stub() {
  local symbols
  symbols=$(grep -rh --include='*.go' "^//go:cgo_import_dynamic .* \"$2\"" "$(go env GOROOT)"/src/{crypto,internal} |
    awk '{ print "_" $3 }' | sort -u | paste -sd,)
  mkdir -p "$(dirname "$dir/$1")"
  cat >"$dir/$1" <<TBD
--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '$2'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ ${symbols//,/, } ]
...
TBD
}

stub libresolv.tbd /usr/lib/libresolv.9.dylib
for name in CoreFoundation Security; do
  stub "$name.framework/$name.tbd" "/System/Library/Frameworks/$name.framework/Versions/A/$name"
done
