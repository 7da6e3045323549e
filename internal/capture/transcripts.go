package capture

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/internal/event"
	"memvault/internal/fsutil"
)

// FindTranscripts lists the transcripts in a file or a folder, or with no
// source those of this repository's own sessions, in any worktree, oldest first.
func (c *Service) FindTranscripts(source string) ([]event.Transcript, error) {
	found, err := c.listTranscripts(source)
	starts := map[string]time.Time{}
	for _, transcript := range found {
		starts[transcript.Path] = transcript.Start()
	}
	slices.SortStableFunc(found, func(a, b event.Transcript) int { return starts[a.Path].Compare(starts[b.Path]) })
	return found, err
}

func (c *Service) listTranscripts(source string) ([]event.Transcript, error) {
	if source == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		roots := []string{c.store.Root}
		if c.store.Repo != nil {
			roots = append(roots, c.store.Repo.OtherWorktrees()...)
		}
		return event.FindTranscripts(home, roots...), nil
	}
	if !filepath.IsAbs(source) {
		source = filepath.Join(c.store.Dir, source)
	}
	source, err := fsutil.Resolve(source)
	if err != nil {
		return nil, err
	}
	var found []event.Transcript
	err = filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (path == source || strings.EqualFold(filepath.Ext(path), ".jsonl")) {
			found = append(found, event.Transcript{Path: path})
		}
		return err
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s holds no transcript (*.jsonl)", source)
	}
	return found, err
}
