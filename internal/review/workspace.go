package review

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"memvault/internal/config"
	"memvault/internal/diag"
	"memvault/internal/workspace"
	"memvault/vault"
)

// Revisions reports what the commits of BASE..HEAD do to a workspace's notes.
// BASE defaults to the default branch, and HEAD to what is checked out.
func Revisions(ctx context.Context, w workspace.Workspace, defaultBranch, revisions string, options Options) (*Report, error) {
	dir, err := w.RequireTracked()
	if err != nil {
		return nil, err
	}
	base, head, _ := strings.Cut(revisions, "..")
	if head, err = w.Repo.Resolve(ctx, cmp.Or(strings.TrimPrefix(head, "."), "HEAD")); err != nil {
		return nil, err
	}
	if base != "" {
		base, err = w.Repo.Resolve(ctx, base)
	} else {
		base, err = defaultTip(ctx, w, defaultBranch)
	}
	if err != nil {
		return nil, err
	}
	return Run(ctx, w.Repo, Request{Vault: dir, Base: base, Head: head, Cache: w.State.ReviewCacheFile(), Options: options})
}

func defaultTip(ctx context.Context, w workspace.Workspace, defaultBranch string) (string, error) {
	tips, err := w.Repo.Tips(ctx, defaultBranch)
	if err == nil && tips.Default == "" {
		err = errors.New("this clone has no default branch to compare with; fetch it, name BASE..HEAD, or set default_branch")
	}
	return tips.Default, err
}

// CheckWorkspace is Check for a workspace's vault and its settings, which need not be valid.
func CheckWorkspace(ctx context.Context, w workspace.Workspace) (problems []diag.Diagnostic, checked int, err error) {
	settings, unreadable := workspace.LoadSettings(w)
	sources := w.Documents(cmp.Or(settings, config.Default()))
	listing, _ := sources.List() // its Check says why not
	encrypted := unreadable == nil && settings.Encrypt
	problems, checked, err = Check(w.Vault, w.PathOf(""), encrypted, slices.Collect(maps.Keys(listing.Files))...)
	problems = append(checkInbox(ctx, w), problems...)
	if unreadable != nil {
		problem := diag.Errorf("settings", "%s", w.Redactor().Text(unreadable.Error()))
		return slices.Insert(problems, 0, problem.At(w.PathOf(config.FileName), 0)), checked, err
	}
	for _, problem := range sources.Check() {
		problems = append(problems, problem.At(w.PathOf(config.FileName), 0))
	}
	return problems, checked, err
}

// checkInbox finds an inbox that git holds, or that `git add` would take.
func checkInbox(ctx context.Context, w workspace.Workspace) []diag.Diagnostic {
	if w.TrackedDir() == "" {
		return nil
	}
	inbox := w.PathOf(vault.Inbox)
	var problems []diag.Diagnostic
	rule, err := w.Repo.Config().IgnoredBy(ctx, inbox+"/")
	if err == nil && rule == "" && hasHadIgnoreFile(ctx, w) {
		problem := diag.Errorf("inbox", "git is not told to ignore the inbox; add the line /%s/", vault.Inbox)
		problems = append(problems, problem.At(w.PathOf(".gitignore"), 0))
	}
	if tracked, _ := w.Repo.Worktree().Tracked(ctx, inbox); len(tracked) > 0 {
		problem := diag.Errorf("inbox", "git holds notes of the inbox, which is for one machine; run `git rm -r --cached` on it, and commit")
		problems = append(problems, problem.At(inbox, 0))
	}
	return problems
}

// hasHadIgnoreFile is false for a folder of notes that init has never seen.
func hasHadIgnoreFile(ctx context.Context, w workspace.Workspace) bool {
	added, _ := w.Repo.Log().EverAdded(ctx, w.PathOf(".gitignore"))
	return len(added) > 0 || w.Vault.Exists(".gitignore")
}
