package memory

import (
	"context"
	"errors"
	"path/filepath"

	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/journal"
	"memvault/internal/llm"
	"memvault/vault"
)

// Distill turns every finished turn into notes, and returns when they are on
// disk. The notes are those that this call wrote, and not the background's.
func (m *Memory) Distill(ctx context.Context) ([]*vault.Note, error) {
	if m.Config.ReadOnly != nil {
		return nil, m.Config.ReadOnly
	}
	if !fsutil.Exists(m.journals().Dir) {
		return []*vault.Note{}, nil
	}
	unlock, err := fsutil.Lock(m.distillLock(), backgroundWait)
	if err != nil {
		return nil, err
	}
	notes, err := m.distillPending(ctx)
	unlock()
	return notes, errors.Join(err, m.pruneJournals(0))
}

// distillLock lets one distiller at a time work for all worktrees, so that at
// most one model call is under way and no two write the same finding.
func (m *Memory) distillLock() string {
	return filepath.Join(m.State.Shared, "distill.lock")
}

func (m *Memory) distillPending(ctx context.Context) ([]*vault.Note, error) {
	if m.Config.ReadOnly != nil {
		return nil, m.Config.ReadOnly
	}
	d := m.newDistiller()
	var errs []error
	if model, err := llm.New(m.Config.Extract, llm.Origin{}); err == nil {
		d.model = model
	} else if !errors.Is(err, llm.ErrOff) {
		m.Log.Warn("the rules write the notes", "error", err)
	}
	for _, j := range m.journals().Pending() {
		errs = append(errs, d.distill(ctx, j))
	}
	return d.written, errors.Join(errs...)
}

// distill takes a session's finished turns. A kill at any point loses nothing
// and doubles nothing: how far the journal was read and which notes that made
// due are saved in one step, before any note is written.
func (d *distiller) distill(ctx context.Context, j journal.Journal) error {
	s, err := d.load(j)
	if err != nil {
		return err
	}
	for recorded, err := range j.Turns(s.Offset) {
		if err != nil {
			return err
		}
		s.locate(recorded)
		tree := d.tree(s.Tree)
		s.noteExposure(recorded, tree.Memory)
		cursor := s.Cursor
		turn, err := tree.scrubber(tree.Place, "", s.redactor).Complete(recorded, &cursor)
		if err != nil {
			d.m.Log.Warn("cannot read a transcript", "error", err)
		}
		for i := range turn.Events {
			turn.Events[i].Branch = s.Branch
		}
		if err := j.SaveSecrets(s.redactor); err != nil {
			return err
		}
		if err := d.take(ctx, s, turn, recorded.End); err != nil {
			return err
		}
		s.Offset, s.Cursor = recorded.End, cursor
	}
	if err := d.file(s); err != nil {
		return err
	}
	return j.Settle(s.Offset)
}

// locate notes whose turn this is, what it was told, and in which worktree its
// notes belong: that of the session's last edit, or else the agent's own.
func (s *session) locate(turn journal.Turn) {
	const mostRecalled = 16
	for _, entry := range turn.Entries {
		if entry.Kind == journal.Recalled {
			s.Recalled = append(s.Recalled[max(0, len(s.Recalled)-mostRecalled+1):], entry.Text)
			continue
		}
		s.Agent, s.ID = entry.Agent, entry.Session
		edit := entry.Tool != nil && entry.Tool.Action == event.Edit
		s.Committed = entry.Kind == journal.Committing || s.Committed && !edit && entry.Kind != event.Prompt
		if edit || !s.Edited && entry.Tool == nil || s.Tree == "" {
			s.Tree = entry.Tree
		}
		if s.Edited = s.Edited || edit; entry.Tree == s.Tree {
			s.Branch = entry.Branch
		}
	}
}
