package main

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestLayouts runs each script in testdata/layouts once for each way of keeping
// a vault. The layout's name is a condition, and $VAULT is the vault's folder.
func TestLayouts(t *testing.T) {
	layouts := []string{"hidden", "visible", "top", "private", "worktree", "encrypted"}
	folders := []string{"shop/.memory", "shop/memory", "shop", "shop/.git/memvault-notes", "task/.memory", "shop/.memory"}
	for i, layout := range layouts {
		params := scriptParams(t)
		params.Dir = "testdata/layouts"
		setUp, holds := params.Setup, params.Condition
		params.Setup = func(env *testscript.Env) error {
			err := setUp(env)
			env.Setenv("VAULT", env.Getenv("WORK")+"/"+folders[i])
			return err
		}
		params.Condition = func(name string) (bool, error) {
			if slices.Contains(layouts, name) {
				return name == layout, nil
			}
			return holds(name)
		}
		t.Run(layout, func(t *testing.T) { testscript.Run(t, params) })
	}
}
