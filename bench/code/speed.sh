#!/usr/bin/env bash
# Times `code search` against ripgrep over Go's standard library. It needs rg,
# hyperfine and jq.
#
# usage: bench/code/speed.sh MEMVAULT [NAME...]
set -euo pipefail
memvault=$(realpath "$1")
names=("${@:2}")
((${#names[@]})) || names=(ParseDuration ListenAndServe NewReader Close Errorf Mutex Unmarshal Context rewriteValueAMD64)
results=$(mktemp)
trap 'rm -f "$results"' EXIT
cd "$(go env GOROOT)/src"
echo '| Name | rg, ms | code search, ms | Ratio | Ratio of CPU time |'
echo '|---|--:|--:|--:|--:|'
for name in "${names[@]}"; do
  hyperfine -N --warmup 1 --runs 10 --output pipe --export-json "$results" "rg $name" "'$memvault' code search $name" >/dev/null 2>&1
  jq -r --arg name "$name" 'def tenths: . * 10 | round / 10; .results as [$rg, $us] |
    "| \($name) | \($rg.median * 1000 | round) | \($us.median * 1000 | round) | \($us.median / $rg.median | tenths)" +
    " | \(($us.user + $us.system) / ($rg.user + $rg.system) | tenths) |"' "$results"
done
