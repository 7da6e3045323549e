package capture

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/vault"
)

// Remove removes notes with all that was derived from them: the summaries that
// capture wrote of their sessions, and what journals and digests hold of them.
func (c *Service) Remove(ctx context.Context, ids ...string) ([]memory.Removal, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	all := slices.Clone(ids)
	sessions := map[string]bool{}
	err := c.store.Read(ctx, index.Stat, func(v *memory.View) error {
		for _, id := range ids {
			d, err := v.ResolveTarget(id)
			if err != nil {
				return err
			}
			session := d.Note().Session
			if session == "" {
				continue
			}
			sessions[session] = true
			for _, sibling := range v.Notes().Having(index.FieldSession, session) {
				if isCapturedSummary(sibling.Note()) {
					all = append(all, sibling.ID())
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(sessions) == 0 {
		return c.remove(ctx, all, nil)
	}
	isDerived := func(n *vault.Note) bool { return sessions[n.Session] && isCapturedSummary(n) }
	elsewhere, err := c.removeFromOtherInboxes(ctx, isDerived)
	if err != nil {
		return nil, err
	}
	// A summary may have been cleaned away or pruned, and could be restored.
	state, v := c.store.State, c.store.Vault
	elsewhere = slices.Concat(elsewhere, state.Copies(v).Vanished(), state.Discarded(v).Vanished())
	return c.remove(ctx, all, slices.DeleteFunc(elsewhere, func(n *vault.Note) bool { return !isDerived(n) }))
}

// removeFromOtherInboxes removes the summaries that match from the inboxes of the
// clone's other worktrees, which no merge will reach, and returns them.
func (c *Service) removeFromOtherInboxes(ctx context.Context, matches func(*vault.Note) bool) ([]*vault.Note, error) {
	if c.store.TrackedDir() == "" {
		return nil, nil
	}
	var removed []*vault.Note
	for _, root := range c.store.Repo.OtherWorktrees() {
		other := c.tree(root)
		var ids []string
		err := other.Read(ctx, index.Stat, func(v *memory.View) error {
			for _, r := range v.Inbox() {
				if other.Root != c.store.Root && matches(r.Note) {
					ids, removed = append(ids, r.ID), append(removed, r.Note)
				}
			}
			return nil
		})
		if err == nil && len(ids) > 0 {
			_, err = other.Remove(ctx, ids...)
		}
		if err != nil {
			return nil, err
		}
	}
	return removed, nil
}

// isCapturedSummary tells by the source, which is AGENT/rules or AGENT/MODEL.
func isCapturedSummary(n *vault.Note) bool {
	agent, writer, _ := strings.Cut(n.Source, "/")
	return n.Type == vault.Summary && writer != "" && writer != "agent" && agent != "import"
}

// RemoveOnly is Remove for notes that are merely of no use to keep. It leaves their
// sessions' summaries, and the turns behind a summary, which may yet give notes.
func (c *Service) RemoveOnly(ctx context.Context, ids ...string) ([]memory.Removal, error) {
	removed, err := c.readWhole(ctx, ids)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(removed, func(_ string, n *vault.Note) bool { return isCapturedSummary(n) })
	removals, err := c.store.Remove(ctx, ids...)
	if len(removals) == 0 {
		return nil, err
	}
	return removals, errors.Join(err, c.eraseAll(ctx, removed))
}

// remove also forgets the copied notes, which the vault no longer has.
func (c *Service) remove(ctx context.Context, ids []string, copied []*vault.Note) ([]memory.Removal, error) {
	removed, err := c.readWhole(ctx, ids)
	if err != nil {
		return nil, err
	}
	// Capture writes its summaries anew.
	needsNoEdit := func(n *vault.Note) bool { return removed[n.ID] != nil || isCapturedSummary(n) && n.InInbox() }
	if err := c.store.Unlink(ctx, ids, needsNoEdit); err != nil {
		return nil, err
	}
	removals, err := c.store.Remove(ctx, ids...)
	if err == nil && len(copied) > 0 {
		err = c.store.Forget(copied)
	}
	if len(removals) == 0 {
		return nil, err
	}
	for _, n := range copied {
		removed[n.ID] = n
	}
	return removals, errors.Join(err, c.eraseAll(ctx, removed))
}

// Forget is Remove for notes that only copies or abandoned commits hold.
func (c *Service) Forget(ctx context.Context, notes []*vault.Note) error {
	removed := removedNotes{}
	for _, n := range notes {
		removed[n.ID] = n
	}
	if err := c.store.Forget(notes); err != nil {
		return err
	}
	return c.eraseAll(ctx, removed)
}

// eraseAll takes the notes out of every session.
func (c *Service) eraseAll(ctx context.Context, removed removedNotes) error {
	if len(removed) == 0 || !fsutil.Exists(c.journals.Dir) {
		return nil
	}
	// Not under the vault's lock, which is taken inside this one.
	changed := false
	erased := c.locked(time.Minute, func() error {
		var errs []error
		for _, j := range c.journals.All() {
			held, err := c.erase(ctx, j, removed)
			changed, errs = changed || held, append(errs, err)
		}
		return errors.Join(errs...)
	})
	if erased != nil {
		return fmt.Errorf("the notes are removed, but their journals stay until they expire: %w", erased)
	}
	if changed {
		return c.store.PurgeIndexes(ctx) // of the summaries as they were
	}
	return nil
}

// removedNotes are notes by their ids.
type removedNotes map[string]*vault.Note

// readWhole returns the notes with their bodies, whose words are to be looked for.
func (c *Service) readWhole(ctx context.Context, ids []string) (removedNotes, error) {
	notes := removedNotes{}
	return notes, c.store.Read(ctx, index.Stat, func(v *memory.View) error {
		for _, id := range ids {
			d, err := v.ResolveTarget(id)
			if err != nil {
				return err
			}
			if n := d.Note(); n != nil {
				n.Body = v.Body(d)
				notes[n.ID] = n
			}
		}
		return nil
	})
}
