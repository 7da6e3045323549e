package memory

import (
	"context"
	"os"
	"path/filepath"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/explore"
)

// Code returns the source code around the vault or, with neither a repository
// nor a vault, in the working folder.
func Code(e *Env) explore.Workspace {
	code := explore.Workspace{Root: e.Root, Dir: e.Dir, Repo: e.Repo}
	if _, inside := e.Rel(e.Dir); !inside && e.Repo == nil {
		code.Root = e.Dir
	}
	return code
}

// Outline returns a file's declarations, with the notes in force that are
// anchored in each.
func Outline(ctx context.Context, e *Env, path string) (*explore.Outline, error) {
	code := Code(e)
	outline, err := code.Outline(ctx, path)
	if err != nil || e.NoVault != nil {
		return outline, err
	}
	data, err := os.ReadFile(filepath.Join(code.Root, outline.Path))
	if err != nil {
		return nil, err
	}
	file := anchor.Scan(data)
	return outline, e.Read(ctx, index.Hook, func(v *View) error {
		for d := range v.notes.Newest(index.Filter{Files: []string{outline.Path}}) {
			r := v.Recall(d)
			if r == nil {
				continue
			}
			for _, text := range r.Anchors {
				if a, err := anchor.Parse(text); err == nil && a.Path == outline.Path {
					lines := a.Find(file)
					outline.Mark(r.ID, lines.First, lines.Last)
				}
			}
		}
		return nil
	})
}
