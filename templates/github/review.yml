# Written by memvault init. Delete this line to keep your own edits.
name: memvault

# pull_request runs without secrets and with a read-only token, so a pull
# request from a fork is safe. Nothing in it is built or run.
on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  memory:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - name: Get memvault
        uses: actions/checkout@v6
        with:
          repository: SOURCE_REPOSITORY
          ref: SOURCE_REF
          path: memvault
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: memvault/go.mod
          cache-dependency-path: memvault/go.sum
      - name: Build memvault
        working-directory: memvault
        run: CGO_ENABLED=0 go install ./cmd/memvault
      - uses: actions/checkout@v6
        with:
          path: project
          fetch-depth: 0
          persist-credentials: false
      - name: Review
        if: github.event_name == 'pull_request'
        working-directory: project
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        # Exit code 3 means that a note needs a second look. Drop the test to block the merge on it.
        run: memvault review "$BASE..$HEAD" --format github || test $? -eq 3
      # This sees the result of the merge, where two branches' notes meet.
      - name: Check
        if: ${{ !cancelled() }}
        working-directory: project
        run: memvault check --format github
