#!/usr/bin/env bash
# Checks the release settings and scripts, the licence notices, the workflows
# and the action. It builds no release: CONTRIBUTING.md has that command.
set -euo pipefail
prefix=$MEMVAULT_CI_CACHE/release
[[ -x $prefix/bin/goreleaser ]] || micromamba create -y -q -p "$prefix" -c conda-forge goreleaser actionlint shellcheck
PATH=$prefix/bin:$PATH

# GoReleaser wants a remote to check its settings against, and a checkout may have none.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git init -q "$scratch"
git -C "$scratch" remote add origin https://example.com/example/memvault.git
cp .goreleaser.yaml "$scratch"
(cd "$scratch" && goreleaser check)

shellcheck .ci/notices.sh packaging/{*.sh,release,check}
shellcheck --shell sh packaging/npm/bin/memvault.exe
actionlint .github/workflows/*.yml

[[ -x $prefix/npm/node_modules/.bin/tsc ]] || npm install --silent --prefix "$prefix/npm" typescript@7.1.2 @types/node@20.19.43
cp packaging/npm/install.js "$prefix/npm"
(cd "$prefix/npm" && node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --types node install.js)

.ci/notices.sh "$scratch/notices"
for name in 'Zachary Rice' 'Ivan Sagalaev' 'SIL Open Font' tree-sitter-kotlin blugelabs/bluge mousetrap 'Rich Felker' mingw-w64; do
  grep -q "$name" "$scratch/notices" || { echo "the notices lack $name" >&2 && exit 1; }
done

go test -count=1 -tags tools ./packaging
