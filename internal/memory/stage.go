package memory

import (
	"context"
	"slices"

	"memvault/internal/repo"
	"memvault/internal/review"
)

// Stage is the work of the pre-commit hook. It lets capture catch up, and
// adds this branch's notes to the commit, but for those with problems.
func (m *Memory) Stage(ctx context.Context, catchUp func(context.Context) error) (staged int, problems []review.Problem, err error) {
	if m.trackedPath() == "" || !m.Repo.Staging() {
		return 0, nil, nil
	}
	commit := m.Repo.PendingCommit(ctx)
	if commit == nil {
		return 0, nil, nil
	}
	if err := catchUp(ctx); err != nil {
		m.Log.Warn("cannot distil the turn in progress", "error", err)
	}
	// The lock keeps a distiller from renaming a note while git reads it.
	err = m.Locked(func() error {
		s, err := m.pending(ctx)
		if err != nil {
			return err
		}
		var selection repo.Pathspec
		selection, problems = m.selection(s)
		// `git commit -a` or `git add -A` may have staged these already.
		var unfit []string
		for _, p := range problems {
			unfit = append(unfit, p.Path)
		}
		if err := commit.Drop(ctx, unfit); err != nil || len(s.Drafts)+len(s.Deleted) == 0 {
			return err
		}
		for _, n := range s.Drafts {
			if !slices.Contains(selection.Except, n.Path) {
				staged++
			}
		}
		return commit.Add(ctx, selection)
	})
	return staged, problems, err
}

// examineStaging finds a pre-commit hook that another tool has written over.
func (m *Memory) examineStaging(ctx context.Context) []Finding {
	if m.trackedPath() == "" || !m.Repo.Staging() {
		return nil
	}
	hook, err := m.Repo.PreCommit(ctx)
	switch {
	case err != nil:
		return []Finding{Problemf("staging", "%v", err)}
	case !hook.Installed():
		return []Finding{Warningf("staging", "%s does not run `memvault stage`, unless through a hook manager; run `memvault init --stage`", hook.Path)}
	}
	return []Finding{Okf("staging", "%s adds notes to each commit", hook.Path)}
}
