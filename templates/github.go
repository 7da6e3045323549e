package templates

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

//go:embed github/review.yml
var reviewWorkflow string

// ReviewWorkflow returns the GitHub workflow that reviews and checks notes. It
// builds memvault from source, which is OWNER/NAME or OWNER/NAME@REF, or ""
// for the repository called memvault that the same owner has.
func ReviewWorkflow(source string) (string, error) {
	return withSource(reviewWorkflow, source)
}

func withSource(workflow, source string) (string, error) {
	if source != "" && !regexp.MustCompile(`^\w[\w.-]*/[\w.-]+(@[\w./-]+)?$`).MatchString(source) {
		return "", fmt.Errorf("%q is not a GitHub repository; write OWNER/NAME or OWNER/NAME@REF", source)
	}
	repository, ref, _ := strings.Cut(source, "@")
	return strings.NewReplacer(
		"SOURCE_REPOSITORY", cmp.Or(repository, "${{ github.repository_owner }}/memvault"),
		"SOURCE_REF", `"`+ref+`"`,
	).Replace(workflow), nil
}
