name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          # go.mod names the oldest Go that will do, and a release needs the latest fixes.
          go-version: "1.26"
          check-latest: true
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: "~> v2"
          install-only: true
      - name: Build
        run: packaging/release "$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - name: Try each way to install
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends wine wine64 qemu-user-static ruby
          packaging/check
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." dist/release/*
