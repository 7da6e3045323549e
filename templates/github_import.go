package templates

import _ "embed" // for the workflow

//go:embed github/import.yml
var importWorkflow string

// ImportWorkflow returns the GitHub workflow that imports and prunes each
// night, and opens a pull request. Its source is that of ReviewWorkflow.
func ImportWorkflow(source string) (string, error) {
	return withSource(importWorkflow, source)
}
