// Package semantic keeps a vector of each note, and compares queries with them.
// It joins the user's embedding model or server to the index.
package semantic

import (
	"context"
	"fmt"

	"memvault/index/embed"
	"memvault/internal/state"
)

// PullModel gets the embedding model for all of this user's vaults, and returns
// its name. The source is as for embed.Pull.
func PullModel(ctx context.Context, source string, progress embed.Progress) (string, error) {
	dir, err := state.ModelDir()
	if err != nil {
		return "", fmt.Errorf("cannot keep the model: %w", err)
	}
	return embed.Pull(ctx, dir, source, progress)
}

// HasModel reports whether this user has pulled a model that still opens.
func HasModel() bool {
	model, err := openModel()
	return err == nil && model.Close() == nil
}

func openModel() (*embed.Model, error) {
	dir, err := state.ModelDir()
	if err != nil {
		return nil, embed.ErrNoModel
	}
	return embed.Open(dir)
}
