# packaging/release runs this, and then makes what GoReleaser does not.
version: 2
project_name: memvault

env:
  - CGO_ENABLED=1
  - CGO_CFLAGS=-O2 -g0

snapshot:
  version_template: "{{ .Env.MEMVAULT_VERSION }}"

before:
  hooks:
    - env CGO_ENABLED=0 go test ./cmd/memvault -count=1 -run TestManual -manual ../../build
    - .ci/notices.sh build/THIRD-PARTY-NOTICES.txt
    - packaging/macos-stubs.sh build/macos

# cgo brings in tree-sitter, for `code`, and zig compiles it for each system.
# zig strips a binary only if -s comes after the -g that Go gives it.
builds:
  # Linked statically, the binary starts sooner and runs on any distribution.
  - &build
    id: linux
    main: ./cmd/memvault
    targets: [linux_amd64, linux_arm64]
    env:
      - CC=zig cc -target {{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-musl
    tags: [netgo, osusergo]
    flags: [-trimpath]
    ldflags:
      - &stamp -s -w -X main.release={{ .Version }} -X memvault/templates.releasedAction={{ .Env.MEMVAULT_REPOSITORY }}@v{{ .Version }}
      - -linkmode external -extldflags "-static -s"
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: macos
    targets: [darwin_amd64, darwin_arm64]
    env:
      - CC=zig cc -target {{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-macos.12.0
      - CGO_LDFLAGS=-L{{ .Env.PWD }}/build/macos -F{{ .Env.PWD }}/build/macos
    tags: []
    ldflags: [*stamp]
  - <<: *build
    id: windows
    targets: [windows_amd64]
    env: [CC=zig cc -target x86_64-windows-gnu]
    tags: []
    ldflags: [*stamp, -extldflags -s]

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

# packaging/assemble.sh writes the checksums, once every file is there.
checksum:
  disable: true
