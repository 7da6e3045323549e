version: "2"
run:
  build-tags: [browser, clients, model, publicdata, tools]
  timeout: 10m
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      # A message that cannot be printed cannot be reported either.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [memvault]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
