# Written by memvault init. Delete this line to keep your own edits.
name: memvault import

# Needs "Allow GitHub Actions to create and approve pull requests", in the
# repository's settings under Actions.
on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write
  issues: read

concurrency: memvault-import

env:
  BRANCH: memvault/import

jobs:
  import:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: OWNER/NAME@REF
        with:
          install-only: true
      # The history tells which notes were removed on purpose.
      - uses: actions/checkout@v6
        with:
          path: project
          fetch-depth: 0
      - name: Import, prune and open a pull request
        working-directory: project
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          open=$(gh pr list --head "$BRANCH" --json isCrossRepository --jq 'map(select(.isCrossRepository | not)) | length')
          if [ "$open" != 0 ]; then
            echo "The last import still awaits review."
            exit 0
          fi
          # An import that meets a rate limit fails, but keeps what it has read.
          report=$RUNNER_TEMP/report.txt
          status=0
          memvault import github "$GITHUB_REPOSITORY" --max-days 90 >"$report" || status=$?
          memvault prune --yes 2>>"$report" >/dev/null
          git add --all
          if ! git diff --cached --quiet; then
            git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --quiet --message 'Import and prune notes'
            git push --force origin "HEAD:refs/heads/$BRANCH"
            gh pr create --head "$BRANCH" --title 'Import and prune notes' --body-file "$report"
            # A pull request that a workflow opens starts no other workflow.
            memvault check --format github
          fi
          exit "$status"
