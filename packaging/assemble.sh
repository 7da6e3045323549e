#!/usr/bin/env bash
# The second half of packaging/release: from GoReleaser's archives in dist, it
# makes the npm packages, the Homebrew formula and the install script.
set -euo pipefail
repository=$MEMVAULT_REPOSITORY
version=$MEMVAULT_VERSION
owner=${repository%/*}
package=@${owner,,}/memvault
description="Memory for coding agents, as Markdown in your repository"
out=$PWD/dist/release

rm -rf "$out" dist/npm
mkdir -p "$out" dist/npm/archives
ln dist/*.{tar.gz,zip,deb} "$out"

# pack DIR NAME [KEY=VALUE...] makes an npm package of DIR.
pack() (
  cd "$1"
  [[ -f package.json ]] || echo '{}' >package.json
  npm pkg set name="$2" version="$version" description="$description" license=Apache-2.0 \
    repository="github:$repository" publishConfig.access=public "${@:3}"
  npm pack --silent --pack-destination "$out"
)

for archive in dist/*.tar.gz; do
  tar -xzf "$archive" -C dist/npm/archives
done
unzip -q dist/*.zip -d dist/npm/archives

binaries=()
for folder in dist/npm/archives/*; do
  IFS=_ read -r _ _ system cpu <<<"${folder##*/}"
  system=${system/windows/win32}
  cpu=${cpu/amd64/x64}
  dir=dist/npm/$system-$cpu
  mkdir "$dir"
  mv "$folder"/{memvault*,LICENSE,THIRD-PARTY-NOTICES.txt} "$dir"
  pack "$dir" "$package-$system-$cpu" "os[]=$system" "cpu[]=$cpu"
  binaries+=("optionalDependencies.$package-$system-$cpu=$version")
done
cp -R packaging/npm dist/npm/launcher
cp LICENSE README.md dist/npm/launcher
pack dist/npm/launcher "$package" "${binaries[@]}"

sed "s|^repository=$|&$repository|; s|^version=latest$|version=$version|" packaging/install.sh >"$out/install.sh"

fill=(-e "s|@REPOSITORY@|$repository|; s|@VERSION@|$version|g; s|@DESCRIPTION@|$description|")
for platform in {darwin,linux}_{amd64,arm64}; do
  sum=$(sha256sum <"$out/memvault_${version}_$platform.tar.gz")
  fill+=(-e "s|@$platform@|${sum%% *}|")
done
sed "${fill[@]}" packaging/memvault.rb >"$out/memvault.rb"

(cd "$out" && sha256sum -- *) >dist/checksums.txt
mv dist/checksums.txt "$out"
echo "The release is in dist/release."
