# docs/install.md says how to run this, and what it needs.
version: 2
project_name: memvault

before:
  hooks:
    - env CGO_ENABLED=0 go test ./cmd/memvault -count=1 -run TestManual -manual ../../build
    - .ci/notices.sh build/THIRD-PARTY-NOTICES.txt

builds:
  # cgo brings in tree-sitter, for `code`. Linked statically, the binary starts
  # sooner and runs on any distribution.
  - id: linux
    main: ./cmd/memvault
    goos: [linux]
    goarch: [amd64, arm64]
    env:
      - CGO_ENABLED=1
      - CC={{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-gnu-gcc
    tags: [netgo, osusergo]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }} -linkmode external -extldflags -static"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - id: others
    main: ./cmd/memvault
    targets: [darwin_amd64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - CHANGELOG*
      - docs/*
      - { src: build/THIRD-PARTY-NOTICES.txt, dst: ., strip_parent: true }
      - { src: build/completions/*, dst: completions, strip_parent: true }
      - { src: build/man/*, dst: man, strip_parent: true }

nfpms:
  - ids: [linux]
    formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The memvault authors
    license: Apache-2.0
    section: devel
    description: |-
      Memory for coding agents, as Markdown in your repository
      memvault records what coding agents learn and decide as notes that are
      committed with the code, and recalls the right one in later sessions.
    recommends: [git]
    contents:
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: build/completions/memvault.bash, dst: /usr/share/bash-completion/completions/memvault }
      - { src: build/completions/memvault.zsh, dst: /usr/share/zsh/vendor-completions/_memvault }
      - { src: build/completions/memvault.fish, dst: /usr/share/fish/vendor_completions.d/memvault.fish }
      - { src: docs/*, dst: /usr/share/doc/memvault/ }
      - { src: LICENSE, dst: /usr/share/doc/memvault/copyright }
      - { src: build/THIRD-PARTY-NOTICES.txt, dst: /usr/share/doc/memvault/ }

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  draft: true
