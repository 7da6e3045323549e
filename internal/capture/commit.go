package capture

import (
	"context"
	"errors"
	"slices"
	"time"

	"memvault/internal/journal"
	"memvault/internal/scrub"
)

// How long a commit waits for another process, and for the model.
const (
	commitLockWait  = 10 * time.Second
	commitModelWait = 45 * time.Second
)

// BeforeCommit makes notes of all that agents have done in this worktree up to
// this moment, so that a commit can hold them.
func (c *Service) BeforeCommit(ctx context.Context) error {
	here := scrub.Tilde(c.store.Root)
	var errs []error
	for _, j := range c.journals.Pending() {
		errs = append(errs, j.Cut(here, c.store.Now()))
	}
	if len(errs) > 0 {
		errs = append(errs, c.locked(commitLockWait, func() error { return c.distillPending(ctx) }))
	}
	editing := slices.DeleteFunc(c.journals.Waiting(), func(j journal.Journal) bool {
		s, err := c.load(j)
		return err != nil || s.Tree != here || s.Digest.LastEdit().IsZero() || c.store.Now().Before(s.RetryAt)
	})
	if len(editing) > 0 {
		ctx, cancel := context.WithTimeout(ctx, commitModelWait)
		defer cancel()
		errs = append(errs, c.asking(commitLockWait, func() error { return c.askAbout(ctx, editing, Now) }))
	}
	return errors.Join(errs...)
}
