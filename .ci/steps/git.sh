#!/usr/bin/env bash
# Unusual repositories under a new git, husky, pre-commit and actionlint.
set -euo pipefail
tools=$MEMVAULT_CI_CACHE/git-tools
[[ -x $tools/bin/actionlint ]] || micromamba create -q -y -p "$tools" -c conda-forge 'git>=2.48' actionlint
[[ -x $tools/python/bin/pre-commit ]] || { python3 -m venv "$tools/python" && "$tools/python/bin/pip" install -q pre-commit; }
[[ -x $tools/node/node_modules/.bin/husky ]] || npm install --silent --prefix "$tools/node" husky@9
PATH=$tools/bin:$tools/python/bin:$tools/node/node_modules/.bin:$PATH go test -tags tools -run '^TestGit' ./cmd/memvault
