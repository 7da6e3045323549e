package capture

import (
	"context"
	"errors"
	"fmt"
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
	// A summary may have been cleaned away or pruned, and could be restored.
	var copied []*vault.Note
	if len(sessions) > 0 {
		state, v := c.store.State, c.store.Vault
		copied = slices.DeleteFunc(slices.Concat(state.Copies(v).Vanished(), state.Discarded(v).Vanished()), func(n *vault.Note) bool {
			return !sessions[n.Session] || !isCapturedSummary(n)
		})
	}
	return c.remove(ctx, all, copied)
}

// isCapturedSummary tells by the source, which is AGENT/rules or AGENT/MODEL.
func isCapturedSummary(n *vault.Note) bool {
	agent, writer, _ := strings.Cut(n.Source, "/")
	return n.Type == vault.Summary && writer != "" && writer != "agent" && agent != "import"
}

// RemoveOnly is Remove for notes that are merely of no use to keep, and leaves their
// sessions' summaries.
func (c *Service) RemoveOnly(ctx context.Context, ids ...string) ([]memory.Removal, error) {
	return c.remove(ctx, ids, nil)
}

// remove also forgets the copied notes, which the vault no longer has.
func (c *Service) remove(ctx context.Context, ids []string, copied []*vault.Note) ([]memory.Removal, error) {
	removed, err := c.readWhole(ctx, ids)
	if err != nil {
		return nil, err
	}
	removals, err := c.store.Remove(ctx, ids...)
	if err == nil && len(copied) > 0 {
		err = c.store.Forget(copied)
	}
	if len(removals) == 0 || !fsutil.Exists(c.journals.Dir) {
		return removals, err
	}
	for _, n := range copied {
		removed[n.ID] = n
	}
	// Not under the vault's lock, which is taken inside this one.
	erased := c.locked(time.Minute, func() error {
		var errs []error
		for _, j := range c.journals.All() {
			errs = append(errs, c.erase(ctx, j, removed))
		}
		return errors.Join(errs...)
	})
	if erased != nil {
		erased = fmt.Errorf("the notes are removed, but their journals stay until they expire: %w", erased)
	} else if len(c.report.Notes) > 0 {
		erased = c.store.PurgeIndexes(ctx) // of the summaries as they were
	}
	return removals, errors.Join(err, erased)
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
