package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/repo"
	"memvault/internal/review"
	"memvault/vault"
)

// tracked returns the vault's path in the work tree, or why git cannot see it.
func (p Place) tracked() (string, error) {
	switch path := p.trackedPath(); {
	case p.Repo == nil:
		return "", fmt.Errorf("%s is %w; run `git init` there first", p.Root, repo.ErrNotFound)
	case p.Private():
		return "", errors.New("this vault is private, so git holds none of its notes")
	case path == "":
		return "", fmt.Errorf("the vault is outside the repository at %s; run this with -C %s", p.Root, p.Vault.Dir)
	default:
		return path, nil
	}
}

// Review reports what the commits of BASE..HEAD do to the notes. BASE defaults
// to the default branch, and HEAD to what is checked out.
func (m *Memory) Review(ctx context.Context, revisions string) (*review.Report, error) {
	dir, err := m.tracked()
	if err != nil {
		return nil, err
	}
	base, head, _ := strings.Cut(revisions, "..")
	if head, err = m.Repo.Resolve(ctx, cmp.Or(strings.TrimPrefix(head, "."), "HEAD")); err != nil {
		return nil, err
	}
	if base != "" {
		base, err = m.Repo.Resolve(ctx, base)
	} else {
		var tips repo.Tips
		if tips, err = m.Repo.Tips(ctx, m.Config.DefaultBranch); err == nil && tips.Default == "" {
			err = errors.New("this clone has no default branch to compare with; fetch it, name BASE..HEAD, or set default_branch")
		}
		base = tips.Default
	}
	if err != nil {
		return nil, err
	}
	return review.Run(ctx, m.Repo, review.Request{Vault: dir, Base: base, Head: head, Cache: filepath.Join(m.State.Worktree, "git", "undeciding")})
}

// Check returns what is wrong with the notes that git would share, and their number.
func (p Place) Check() ([]review.Problem, int, error) {
	settings, unreadable := config.Load(p.Vault.Dir)
	problems, count, err := review.Check(p.Vault, p.PathOf(""), unreadable == nil && settings.Encrypt)
	if unreadable != nil {
		problems = slices.Insert(problems, 0, review.Problem{Level: review.Error, Kind: "settings", Path: p.PathOf(config.FileName), Message: p.Scrub(unreadable.Error())})
	}
	return problems, count, err
}

// SearchAt is Search over the notes that a commit holds, marked by its code.
func (m *Memory) SearchAt(ctx context.Context, revision string, q Query) ([]*vault.Note, error) {
	if len(q.Text) > MaxQuerySize {
		return nil, ErrQueryTooLong
	}
	dir, err := m.tracked()
	if err != nil {
		return nil, err
	}
	commit, err := m.Repo.Resolve(ctx, revision)
	if err != nil {
		return nil, err
	}
	objects := m.Repo.Objects(ctx).Online()
	defer objects.Close()
	files, err := objects.Files(commit, dir)
	if err != nil {
		return nil, err
	}
	notes, err := review.Notes(objects, dir, files, m.Vault.Open)
	if err != nil {
		return nil, err
	}
	m.dateAt(commit, notes)
	ix, err := index.FromNotes(notes)
	if err != nil {
		return nil, err
	}
	ix.Vault = m.Vault
	r := &reader{Set: index.Set{ix}, m: m, marker: m.newMarker(false, commit)}
	defer r.close()
	// Bodies and snippets would be read from the work tree.
	q.Keyword, q.Whole, q.Snippets = true, false, false
	hits, err := r.search(q)
	matcher := index.NewMatcher(q.Text)
	for _, hit := range hits {
		if i := slices.IndexFunc(notes, func(n *vault.Note) bool { return n.Name == hit.Name }); q.Text != "" {
			hit.Snippet = matcher.Snippet(hit.Description + "\n" + notes[i].Body)
		}
	}
	return hits, err
}

// dateAt gives the notes that have no date that of their first commit.
func (m *Memory) dateAt(commit string, notes []*vault.Note) {
	var times map[string]time.Time
	for _, n := range notes {
		if n.Created.IsZero() {
			if times == nil {
				times, _ = m.Repo.FirstCommitTimesAt(commit, m.PathOf(""))
			}
			n.Created = times[n.Path]
		}
	}
}
