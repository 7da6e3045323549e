package capture

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/distill"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/redact"
	"memvault/internal/scrub"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A tree is a worktree that capture writes to.
type tree struct {
	*memory.Store
	// wasDeleted is set by the first transaction that needs it.
	wasDeleted func(*vault.Note) bool
}

// tree returns the worktree at root. One that has since been removed, or has no
// vault, hands its notes to the worktree that the service runs in.
func (c *Service) tree(root string) *tree {
	if c.trees[root] != nil {
		return c.trees[root]
	}
	// Capture reads the notes as they are, whoever it was started for.
	store := &memory.Store{Env: c.store.For(memory.Audience{})}
	if dir := fsutil.ExpandHome(root); root != "" && dir != store.Root && store.Repo != nil {
		if other, err := memory.Open(store.Options.In(dir, "")); err == nil && other.State.Root == store.State.Root {
			store = other
		}
	}
	c.trees[root] = &tree{Store: store}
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
func summaryIn(tx *memory.Tx, text string) *vault.Note {
	words := wordsOf(text)
	for _, word := range words[:min(len(words), 4)] {
		if n := tx.ByID(word); n != nil && n.Type == vault.Summary {
			return n
		}
	}
	return nil
}
