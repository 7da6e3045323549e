//go:build tools

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestGitRepositories needs git 2.48 or later on PATH.
func TestGitRepositories(t *testing.T) {
	for _, kind := range []string{"worktree", "submodule", "sparse", "shallow", "partial", "reftable", "sha256", "alternates", "autocrlf"} {
		t.Run(kind, func(t *testing.T) {
			params := scriptParams(t)
			params.Dir, params.Files = "", []string{"testdata/any_repository.txtar"}
			setup := params.Setup
			params.Setup = func(env *testscript.Env) error {
				env.Setenv("KIND", kind)
				return setup(env)
			}
			testscript.Run(t, params)
		})
	}
}

// TestGitNeighbours needs husky, pre-commit and actionlint on PATH.
func TestGitNeighbours(t *testing.T) {
	params := scriptParams(t)
	params.Dir = "testdata/tools"
	testscript.Run(t, params)
}
