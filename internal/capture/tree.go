package capture

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"memvault/internal/anchor"
	"memvault/internal/distill"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/redact"
	"memvault/internal/scrub"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A tree is a worktree that capture writes to, with the answers that it needs at most once.
type tree struct {
	*memory.Memory
	author     func() string
	wasRemoved func() func(*vault.Note) bool
}

// tree returns the worktree at root. One that has since been removed, or has no
// vault, hands its notes to the worktree that the service runs in.
func (c *Service) tree(root string) *tree {
	if c.trees[root] != nil {
		return c.trees[root]
	}
	m := c.m
	if dir := fsutil.ExpandHome(root); root != "" && dir != m.Root && m.Repo != nil {
		if other, err := memory.Open(memory.Options{Dir: dir}); err == nil && other.State.Shared == m.State.Shared {
			m = other
		}
	}
	c.trees[root] = &tree{
		Memory: m,
		author: sync.OnceValue(m.Author),
		// A live session's notes were written here, so git's history can be spared.
		wasRemoved: sync.OnceValue(func() func(*vault.Note) bool { return m.WasRemoved(c.importing != nil) }),
	}
	return c.trees[root]
}

// hasFile reports whether a path names a file of the tree that a note may cite.
func (t *tree) hasFile(path string) bool {
	if !filepath.IsLocal(path) || path != vault.CleanPath(path) || scrub.IsPrivate(path, t.Config.Capture.IgnorePaths) {
		return false
	}
	return fsutil.Exists(filepath.Join(t.Root, filepath.FromSlash(path)))
}

// anchor ties a note to the newest of the changes whose text is still there.
func (t *tree) anchor(ctx context.Context, n *vault.Note, changes []distill.Change) {
	const mostAnchors = 4
	var anchors []string
	for _, change := range slices.Backward(changes) {
		if len(anchors) == mostAnchors {
			break
		}
		if a, ok := anchor.OfText(change.Path, t.content(ctx, change), redact.Intact(change.Written)); ok {
			anchors = textutil.Unique(append(anchors, a.String()))
		}
	}
	slices.Reverse(anchors)
	n.Anchors = anchors
}

// content returns a changed file as its branch has it, or nil.
func (t *tree) content(ctx context.Context, change distill.Change) []byte {
	const largestFile = 4 << 20
	if t.Repo != nil && change.Committed && change.Branch != "" && change.Branch != t.Repo.Branch() {
		if commit, err := t.Repo.Resolve(ctx, "refs/heads/"+change.Branch); err == nil {
			objects := t.Repo.Objects(ctx)
			defer objects.Close()
			data, _ := objects.File(commit, change.Path)
			return data
		}
	}
	file := filepath.Join(t.Root, filepath.FromSlash(change.Path))
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return nil
	}
	data, _ := os.ReadFile(file)
	return data
}

// nearest returns the standing notes that are nearest in subject to the steps,
// apart from those that except names.
func (t *tree) nearest(steps []distill.Step, except func(id string) bool) ([]*vault.Note, error) {
	const mostNotes, mostQueries, queryTokens = 12, 24, 400
	var queries []string
	for _, step := range steps {
		if step.Kind != distill.Remark {
			queries = append(queries, textutil.ClipTokens(step.Text+" "+strings.Join(step.Files, " "), queryTokens))
		}
	}
	// The longest texts say most about the subject.
	slices.SortStableFunc(queries, func(a, b string) int { return len(b) - len(a) })
	return t.Nearest(queries[:min(len(queries), mostQueries)], mostNotes, func(n *vault.Note) bool {
		return n.Type != vault.Summary && !n.Encrypted && !except(n.ID)
	})
}

// repeated returns the note that says word for word what the draft does, or nil.
// Whether other words mean the same is for the model to say.
func repeated(standing []*vault.Note, draft distill.Draft) *vault.Note {
	n := &draft.Note
	for _, other := range standing {
		sameWords := strings.EqualFold(other.Title, n.Title) && other.Description == n.Description && strings.HasPrefix(other.Body, n.Body)
		if sameWords && other.Type == n.Type && slices.Equal(other.Files, n.Files) && !slices.Contains(n.Supersedes, other.ID) {
			return other
		}
	}
	return nil
}

// summaryIn returns the summary whose id is in text, or nil.
func (t *tree) summaryIn(text string) *vault.Note {
	words := wordsOf(text)
	for _, word := range words[:min(len(words), 4)] {
		if n := t.ByID(word); n != nil && n.Type == vault.Summary {
			return n
		}
	}
	return nil
}
