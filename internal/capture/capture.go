// Package capture turns sessions into notes.
//
//	hook → Observe → journal → Distill → digest → Ask → drafts → vault
//
// Observe is all that a hook does. Distill adds finished turns to the session's
// digest, which the summary makes searchable at once. Ask has a model read the
// digest when its moment has come.
//
// A kill at any point loses nothing and doubles nothing. How far the journal was
// read, or a model's answer, is saved in one step with the drafts that it changed,
// before any note is written. A note's id comes from the session's.
package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"memvault/internal/activity"
	"memvault/internal/journal"
	"memvault/internal/memory"
	"memvault/internal/state"
	"memvault/vault"
)

// longWait is how long a run waits for the one before it.
const longWait = time.Hour

// A Service captures for one vault, and for those of its other worktrees. It
// serves one request.
type Service struct {
	store    *memory.Store
	journals journal.Store
	// importing is nil for live capture.
	importing *ImportOptions

	trees map[string]*tree
	// report counts what this request did, and lists the notes that it wrote.
	report memory.ImportReport
}

// New returns the service for a vault.
func New(store *memory.Store) *Service {
	return &Service{
		store:    store,
		journals: store.Journals(),
		trees:    map[string]*tree{},
		report:   memory.ImportReport{Skipped: map[string]int{}, Notes: []*vault.Note{}},
	}
}

// Flush returns when the notes of every finished turn are on disk.
func (c *Service) Flush(ctx context.Context) error {
	return errors.Join(c.Distill(ctx), c.Ask(ctx, Now), c.Prune(0))
}

// Written returns the notes that this service has written, each as it now is.
func (c *Service) Written() []*vault.Note {
	return c.report.Notes
}

// locked runs work while no other process reads or changes a session's state.
// No model is asked under it.
func (c *Service) locked(wait time.Duration, work func() error) error {
	if c.store.Config.ReadOnly != nil {
		return c.store.Config.ReadOnly
	}
	unlock, err := c.store.State.Lock(state.DistillLock, wait)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// load returns what is known of a session. If that is damaged, the session is
// read again from its start, and finds its notes by their ids.
func (c *Service) load(j journal.Journal) (*session, error) {
	s := newSession(j)
	err := j.LoadState(s)
	if errors.Is(err, journal.ErrDamaged) || slices.Contains(s.Notes, nil) {
		c.store.Log.Warn("a session is read again", "error", err)
		s, err = newSession(j), nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading a session's state: %w", err)
	}
	s.migrate()
	return s, nil
}

// record adds to what `memvault log` shows of a live session.
func (c *Service) record(s *session, entry activity.Entry) {
	if c.importing != nil {
		return
	}
	entry.Time = c.store.Now()
	entry.Agent, entry.Session, entry.Branch = s.Agent, s.ID, s.Branch
	if err := activity.Record(c.store.State, entry); err != nil {
		c.store.Log.Warn("cannot add to the session's log", "error", err)
	}
}

func (c *Service) save(s *session) error {
	if c.report.DryRun {
		return nil
	}
	s.Digest.Trim()
	return s.journal.SaveState(s)
}
