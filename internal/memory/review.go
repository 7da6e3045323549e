package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/config"
	"memvault/internal/repo"
	"memvault/internal/review"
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
