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
      - uses: actions/checkout@v6
        with:
          path: project
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/NAME@REF
        with:
          working-directory: project
          # true also fails the job when a note needs a second look.
          fail-on-review: false
