package capture

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"memvault/internal/event"
	"memvault/internal/extract"
	"memvault/internal/fsutil"
	"memvault/internal/journal"
	"memvault/internal/textutil"
)

// Distill adds every finished turn to its session's digest, and writes the
// summaries. It asks no model.
func (c *Service) Distill(ctx context.Context) error {
	if !fsutil.Exists(c.journals.Dir) {
		return c.store.Config.ReadOnly
	}
	return c.locked(longWait, func() error { return c.distillPending(ctx) })
}

func (c *Service) distillPending(ctx context.Context) error {
	var errs []error
	for _, j := range c.journals.Pending() {
		errs = append(errs, c.distill(ctx, j))
	}
	return errors.Join(errs...)
}

func (c *Service) distill(ctx context.Context, j journal.Journal) error {
	s, err := c.load(j)
	if err != nil {
		return err
	}
	if err := c.readTurns(s); err != nil {
		return err
	}
	if err := c.reconcile(ctx, s); err != nil {
		return err
	}
	return j.Settle(s.Offset)
}

// readTurns takes in the finished turns that the session has not read.
func (c *Service) readTurns(s *session) error {
	from := s.Offset
	for recorded, err := range s.journal.Turns(from) {
		if err != nil {
			return err
		}
		if err := c.readTurn(s, recorded); err != nil {
			return err
		}
	}
	if s.Offset == from {
		return nil
	}
	s.summarize(c.tree(s.Tree))
	// The mark comes before the digest is saved, so that no kill leaves one without it.
	return s.journal.SetWaiting(true)
}

// readTurn completes a journal's turn from the transcript, and takes it in.
func (c *Service) readTurn(s *session, recorded journal.Turn) error {
	s.locate(recorded)
	tree := c.tree(s.Tree)
	if s.Started.IsZero() {
		s.Started = recorded.Entries[0].Time
	}
	s.Exposure = s.Exposure.With(tree.ExposureSince(s.Started))

	for i, entry := range recorded.Entries {
		if entry.Tree != s.Tree {
			recorded.Entries[i].Branch = "" // a command may change folders, unseen by its hook
		}
	}
	turn, err := c.scrubber(tree.Workspace, "", s.redactor).Complete(recorded, &s.Cursor)
	if err != nil {
		c.store.Log.Warn("cannot read a transcript", "error", err)
	}
	for i := range turn.Events {
		e := &turn.Events[i]
		e.Time = cmp.Or(e.Time, recorded.Entries[len(recorded.Entries)-1].Time)
		if e.Tool == nil || e.Branch == "" {
			e.Branch = s.Branch
		}
	}
	s.take(turn)
	s.Offset = recorded.End
	return s.journal.SaveSecrets(s.redactor)
}

// take adds a scrubbed turn to the digest.
func (s *session) take(turn event.Turn) {
	isOwnQuestion := func(e event.Event) bool { return e.Kind == event.Prompt && strings.HasPrefix(e.Text, extract.Opening) }
	if slices.ContainsFunc(turn.Events, isOwnQuestion) {
		return
	}
	s.Digest.Add(turn)
	for _, e := range turn.Events {
		if !e.Subagent {
			s.Due = s.Due || e.Kind == event.Compaction
		}
		// A hook names the model that was asked for. A transcript has the server's
		// name for it, which Bedrock or a gateway may not take.
		if !e.Subagent && (s.Origin.Model == "" || s.Origin.Endpoint == "") {
			s.Origin.Model = cmp.Or(e.Model, s.Origin.Model)
		}
		if t := e.Tool; t != nil && t.Action == event.Memory && t.Name == "mem_summarize" && !t.Failed {
			s.OwnSummary = t.Output
			for _, d := range s.Notes {
				d.Dirty = true // each names its session's summary
			}
		}
	}
}

// locate notes whose turn this is, what it was told, and in which worktree its
// notes belong: that of the session's last edit, or else the agent's own.
func (s *session) locate(turn journal.Turn) {
	const mostShown = 200
	for _, entry := range turn.Entries {
		if entry.Kind == journal.Recalled {
			s.Shown = textutil.Unique(append(s.Shown[max(0, len(s.Shown)-mostShown):], entry.Notes...))
			continue
		}
		s.Agent, s.ID = entry.Agent, entry.Session
		if origin := entry.Origin; origin.Agent != "" {
			origin.Model = cmp.Or(origin.Model, s.Origin.Model)
			s.Origin = origin
		}
		edit := entry.IsEdit()
		if edit || !s.Edited && entry.Tool == nil || s.Tree == "" {
			s.Tree = entry.Tree
		}
		s.Edited = s.Edited || edit
		if entry.Tree == s.Tree {
			s.Branch = entry.Branch
		}
	}
}
