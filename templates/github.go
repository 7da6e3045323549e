package templates

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

var (
	//go:embed github/review.yml
	reviewWorkflow string
	//go:embed github/import.yml
	importWorkflow string
)

// releasedAction is OWNER/NAME@TAG. The linker sets it in a release build.
var releasedAction string

// actionStep starts the step that runs memvault's action, in both workflows.
const actionStep = `- uses: OWNER/NAME@REF
        with:`

// ownersActionSteps replace actionStep when the action's repository is known
// only as an expression, which "uses" does not take.
const ownersActionSteps = `- uses: actions/checkout@v6
        with:
          repository: ${{ github.repository_owner }}/memvault
          path: memvault
          persist-credentials: false
      - uses: ./memvault
        with:
          repository: ${{ github.repository_owner }}/memvault`

// ActionSource returns where a workflow gets memvault's action: source, or else
// the release that this binary is from. If it returns "", the workflow uses the
// repository called memvault that its own repository's owner has.
func ActionSource(source string) string { return cmp.Or(source, releasedAction) }

// ReviewWorkflow returns the GitHub workflow that reviews and checks notes.
// The source of its action is OWNER/NAME, OWNER/NAME@REF or "": see [ActionSource].
func ReviewWorkflow(source string) (string, error) {
	return withAction(reviewWorkflow, ActionSource(source))
}

// ImportWorkflow returns the GitHub workflow that imports and prunes each
// night, and opens a pull request. Its source is that of [ReviewWorkflow].
func ImportWorkflow(source string) (string, error) {
	return withAction(importWorkflow, ActionSource(source))
}

func withAction(workflow, source string) (string, error) {
	if source == "" {
		return strings.Replace(workflow, actionStep, ownersActionSteps, 1), nil
	}
	if !regexp.MustCompile(`^\w[\w.-]*/[\w.-]+(@[\w./-]+)?$`).MatchString(source) {
		return "", fmt.Errorf("%q is not a GitHub repository; write OWNER/NAME or OWNER/NAME@REF", source)
	}
	repository, ref, _ := strings.Cut(source, "@")
	return strings.Replace(workflow, "OWNER/NAME@REF", repository+"@"+cmp.Or(ref, "HEAD"), 1), nil
}
