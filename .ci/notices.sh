#!/usr/bin/env bash
# Writes the licences of all that the release binaries are made of. It copies
# each module's own files, since go-licenses refuses SQLite's module and misses
# the licences of bundled C code.
#
# usage: .ci/notices.sh FILE
set -euo pipefail
mkdir -p "$(dirname "$1")"
exec >"$1"
cd "$(dirname "$0")/.."

# notice TITLE prints a heading, and then its input.
notice() {
  printf '\n\n======== %s\n\n' "$1"
  cat
}

modules() {
  CGO_ENABLED=1 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/memvault
}

echo "memvault contains the following work of others. Each Go module's source is at"
echo "https://pkg.go.dev/MODULE@VERSION."

notice "The Go standard library, $(go env GOVERSION)" <"$(go env GOROOT)/LICENSE"
sed -n '/^MIT License/,/^SOFTWARE\.$/p' internal/redact/gitleaks.go | notice "The rules of gitleaks"
for file in internal/viewer/static/third-party/*.LICENSE; do
  name=$(basename "$file" .LICENSE)
  notice "$name, in the viewer" <"$file"
done

list=$(GOOS=linux modules && GOOS=darwin modules && GOOS=windows modules)
sort -u <<<"$list" | while read -r module dir; do
  files=$(find "$dir" -mindepth 1 \( -name '.*' -o -name cmd -o -name testdata \) -prune -o -type f ! -name '*.go' \
    \( -iname 'licen[sc]e*' -o -iname 'copying*' -o -name 'NOTICE*' -o -name PATENTS \) -printf '%P\n' | sort)
  if [[ -z $files ]]; then
    echo "$module has no licence file" >&2
    exit 1
  fi
  while read -r file; do
    notice "$module: $file" <"$dir/$file"
  done <<<"$files"
done

zig=$(packaging/zig.sh)
notice "The runtime libraries of Zig $("$zig/zig" version)" <"$zig/LICENSE"
notice "musl, in the Linux builds" <"$zig/lib/libc/musl/COPYRIGHT"
notice "MinGW-w64, in the Windows build" <"$zig/lib/libc/mingw/COPYING"
