#!/usr/bin/env bash
# Checks encrypted notes against the age program, and the MCP server against
# the official inspector and conformance suite, which need Node.js 22.
set -euo pipefail
prefix=$MEMVAULT_CI_CACHE/teams
[[ -x $prefix/bin/age ]] || micromamba create -y -q -p "$prefix" -c conda-forge age 'nodejs=22'
export PATH=$prefix/bin:$prefix/npm/node_modules/.bin:$PATH
[[ -x $prefix/npm/node_modules/.bin/conformance ]] || npm install --silent --prefix "$prefix/npm" \
  @modelcontextprotocol/inspector@2.19.0 @modelcontextprotocol/conformance@0.1.16
CGO_ENABLED=1 go test -tags tools -run 'TestAge|TestInspector|TestConformance' ./cmd/memvault
