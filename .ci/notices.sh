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
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/memvault
}

echo "memvault contains the following work of others. Each Go module's source is at"
echo "https://pkg.go.dev/MODULE@VERSION. Only the Linux builds contain tree-sitter,"
echo "its grammars and the GNU C Library."

notice "The Go standard library, $(go env GOVERSION)" <"$(go env GOROOT)/LICENSE"
sed -n '/^MIT License/,/^SOFTWARE\.$/p' internal/redact/gitleaks.go | notice "The rules of gitleaks"
for file in internal/viewer/static/third-party/*.LICENSE; do
  name=$(basename "$file" .LICENSE)
  notice "$name, in the viewer" <"$file"
done

list=$(GOOS=linux CGO_ENABLED=1 modules && GOOS=darwin modules && GOOS=windows modules)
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

{
  echo "Its source is the glibc package of $(sed -n 's/^PRETTY_NAME=//p' /etc/os-release)."
  dpkg-query --show 'libc6-dev*' | grep '[0-9]$'
  printf 'To link memvault with another version, build it from its source.\n\n'
  cat /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1
} | notice "The GNU C Library"
