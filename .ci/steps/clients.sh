#!/usr/bin/env bash
# Runs memvault inside the real agent clients, and checks the types of its plugins.
set -euo pipefail
cd "$(dirname "$0")/../.."
cache=${MEMVAULT_CI_CACHE:-$HOME/.cache/memvault-ci}

if ! command -v jq >/dev/null || ! command -v ip >/dev/null || ! command -v curl >/dev/null || ! command -v tmux >/dev/null; then
  apt-get update -qq && apt-get install -y -qq jq iproute2 curl tmux
fi

types=$cache/plugin-types
if [ ! -x "$types/node_modules/.bin/tsc" ]; then
  npm install --prefix "$types" --no-audit --no-fund --ignore-scripts \
    typescript@7.1.2 @types/node@20.19.43 @opencode-ai/plugin@1.19.6
fi
cp templates/agents/*.js "$types"
(cd "$types" && node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck \
  --target es2023 --module preserve --types node ./*.js)

# Agents on Windows run the same hook commands in PowerShell.
[ -x "$cache/powershell/bin/pwsh" ] || micromamba create -q -y -p "$cache/powershell" -c conda-forge powershell
PATH=$PATH:$cache/powershell/bin POWERSHELL_TELEMETRY_OPTOUT=1 CGO_ENABLED=0 go test -count=1 -run EachShell ./hooks

export CLIENTS_DIR=${CLIENTS_DIR:-$cache/clients}
internal/clienttest/harness/install.sh "$CLIENTS_DIR"
CGO_ENABLED=0 go test -count=1 -tags clients -timeout 15m ./internal/clienttest
