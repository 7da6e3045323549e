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
func (m *Memory) Code() explore.Workspace {
	tree := explore.Workspace{Root: m.Root, Dir: m.Dir}
	if m.Repo != nil {
		tree.ExcludeFiles = m.Repo.ExcludeFiles()
	} else if _, inside := m.relative(m.Dir); !inside {
		tree.Root = m.Dir
	}
	return tree
}

// Outline returns a file's declarations, with the notes in force that are
// anchored in each.
func (m *Memory) Outline(ctx context.Context, path string) (*explore.Outline, error) {
	tree := m.Code()
	outline, err := tree.Outline(ctx, path)
	if err != nil || m.noVault != nil {
		return outline, err
	}
	data, err := os.ReadFile(filepath.Join(tree.Root, outline.Path))
	if err != nil {
		return nil, err
	}
	file := anchor.Scan(data)
	return outline, m.read(index.Hook, func(r *reader) error {
		for d := range r.Newest(index.Filter{Files: []string{outline.Path}}) {
			n := r.card(d)
			if n == nil || r.hidden(d, n) {
				continue
			}
			for _, text := range n.Anchors {
				if a, err := anchor.Parse(text); err == nil && a.Path == outline.Path {
					place := a.Find(file)
					outline.Mark(n.ID, place.First, place.Last)
				}
			}
		}
		return nil
	})
}
