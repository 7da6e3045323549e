name: memvault
description: Review what a pull request does to the team's notes, and check the notes.
branding:
  icon: book-open
  color: gray-dark

inputs:
  version:
    description: The release to fetch, or "latest". By default, the tag after the @ if it names a release, or else the latest.
    default: ""
  repository:
    description: The repository that has the releases, as OWNER/NAME. By default, this action's own.
    default: ""
  working-directory:
    description: The project, checked out with its history (fetch-depth 0).
    default: .
  fail-on-review:
    description: Also fail when review finds a note that needs a second look.
    default: "false"
  install-only:
    description: Only put memvault on the PATH.
    default: "false"

runs:
  using: composite
  steps:
    - name: Install memvault
      id: install
      shell: bash
      env:
        MEMVAULT_REPOSITORY: ${{ inputs.repository || github.action_repository }}
        MEMVAULT_VERSION: ${{ inputs.version }}
        ACTION_REF: ${{ github.action_ref }}
      run: |
        if [[ -z $MEMVAULT_VERSION && $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
          MEMVAULT_VERSION=$ACTION_REF
        fi
        export MEMVAULT_INSTALL_DIR=$RUNNER_TEMP/memvault
        PATH=$MEMVAULT_INSTALL_DIR:$PATH sh "$GITHUB_ACTION_PATH/packaging/install.sh"
        echo "$MEMVAULT_INSTALL_DIR" >>"$GITHUB_PATH"

    - name: Review
      if: ${{ inputs.install-only != 'true' && github.event.pull_request }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        FAIL_ON_REVIEW: ${{ inputs.fail-on-review }}
      run: |
        if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
          echo "::error::memvault review needs the history. Give actions/checkout 'fetch-depth: 0'."
          exit 1
        fi
        status=0
        memvault review "$BASE..$HEAD" --format github || status=$?
        if [[ $status != 3 || $FAIL_ON_REVIEW == true ]]; then
          exit "$status"
        fi

    # This sees the result of the merge, where two branches' notes meet.
    - name: Check
      if: ${{ inputs.install-only != 'true' && !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: memvault check --format github
