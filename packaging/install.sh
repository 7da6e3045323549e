#!/bin/sh
# Installs memvault on Linux or macOS, after checking the download's SHA-256.
#
#   MEMVAULT_INSTALL_DIR  where it goes (default ~/.local/bin)
#   MEMVAULT_VERSION      a version, or "latest" (default: this script's release)
#   MEMVAULT_REPOSITORY   the GitHub repository that has the releases, as OWNER/NAME
#   MEMVAULT_RELEASES     or a mirror of https://github.com/OWNER/NAME/releases
set -eu

# A release fills these in.
repository=
version=latest

fail() {
  printf 'memvault: %s\n' "$*" >&2
  exit 1
}

platform() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    *) fail "this script is for Linux and macOS; on Windows, use the npm package or the .zip" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "${system}_amd64" ;;
    aarch64 | arm64) echo "${system}_arm64" ;;
    *) fail "there is no release for $(uname -m); build memvault from source" ;;
  esac
}

# download URL FILE
download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --retry 2 --output "$2" "$1"
  else
    wget -q -O "$2" "$1"
  fi || fail "could not download $1"
}

sha256() {
  if command -v sha256sum >/dev/null; then
    sha256sum
  else
    shasum -a 256
  fi | cut -d ' ' -f 1
}

# Nothing runs before the last line, so a script that was cut short does nothing.
main() {
  repository=${MEMVAULT_REPOSITORY:-$repository}
  version=${MEMVAULT_VERSION:-$version}
  [ -n "$repository${MEMVAULT_RELEASES:-}" ] || fail "set MEMVAULT_REPOSITORY to the repository that has the releases"
  releases=${MEMVAULT_RELEASES:-https://github.com/$repository/releases}
  dir=${MEMVAULT_INSTALL_DIR:-$HOME/.local/bin}
  platform=$(platform)
  from=$releases/download/v${version#v}
  [ "$version" != latest ] || from=$releases/latest/download

  # Beside its target, the new binary can be renamed over one that hooks are running.
  mkdir -p "$dir" || fail "set MEMVAULT_INSTALL_DIR to a folder that you can write to"
  [ ! -d "$dir/memvault" ] || fail "$dir/memvault is a folder"
  work=$(mktemp -d "$dir/.memvault.XXXXXX") || fail "set MEMVAULT_INSTALL_DIR to a folder that you can write to"
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  download "$from/checksums.txt" "$work/checksums.txt"
  line=$(grep -E "^[0-9a-f]{64}  memvault_[0-9A-Za-z.-]+_$platform\.tar\.gz$" "$work/checksums.txt") ||
    fail "$from has no archive for $platform"
  archive=${line##* }
  download "$from/$archive" "$work/archive"
  [ "$(sha256 <"$work/archive")" = "${line%% *}" ] || fail "$archive does not match its checksum, so nothing was installed"

  binary=${archive%.tar.gz}/memvault
  tar -xzof "$work/archive" -C "$work" "$binary"
  installed=$("$work/$binary" version) || fail "the binary does not run here, so nothing was installed"
  mv -f "$work/$binary" "$dir/memvault"

  printf 'Installed %s in %s.\n' "$installed" "$dir"
  found=$(command -v memvault) || found=
  if [ -z "$found" ]; then
    printf 'Add %s to your PATH, where the hooks look for it.\n' "$dir"
  elif ! cmp -s "$found" "$dir/memvault"; then
    printf 'Hooks will run %s instead, which your PATH has first.\n' "$found"
  fi
  echo "To set up a project, run 'memvault init' in it."
}

main
