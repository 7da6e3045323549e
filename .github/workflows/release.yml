name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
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
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release

  # These binaries were linked on Linux, so each first runs on its own system.
  run:
    needs: build
    strategy:
      matrix:
        include:
          - { os: macos-latest, platform: darwin_arm64, unpack: tar -xzf }
          - { os: macos-15-intel, platform: darwin_amd64, unpack: tar -xzf }
          - { os: windows-latest, platform: windows_amd64, unpack: unzip -q }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - shell: bash
        run: |
          ${{ matrix.unpack }} memvault_*_${{ matrix.platform }}.*
          echo 'def total(): pass' >checkout.py
          cp memvault_*/memvault* .
          ./memvault code outline checkout.py | grep 'def total'

  draft:
    needs: run
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." ./*
