package curate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/vault"
)

// An Objection says that a note is wrong.
type Objection struct {
	ID string
	// Reason says why, and Correction is the title of what holds instead. Either may be "".
	Reason, Correction string
	// Source, Inbox and Encrypt are the correction's.
	Source         string
	Inbox, Encrypt bool
}

// Target returns the note that feedback is about.
func Target(ctx context.Context, s *memory.Store, id string) (n *memory.Result, isTeams bool, err error) {
	err = s.Read(ctx, index.Stat, func(v *memory.View) error {
		d, err := v.ResolveTarget(id)
		if err != nil {
			return err
		}
		if n, err = v.Load(d); err != nil {
			return err
		}
		isTeams = n.Type == vault.Decision && v.Git().OnDefault(n.Path)
		return nil
	})
	if readOnly, isDocument := errors.AsType[*memory.ReadOnlyError](err); isDocument {
		err = s.ReadWithDocuments(ctx, index.Hook, func(v *memory.View) error {
			if n = v.ByID(readOnly.ID); n == nil {
				return readOnly
			}
			isTeams = n.Type == vault.Decision && n.Trust == vault.TrustMerged
			return nil
		})
	}
	return n, isTeams, err
}

// Object writes the correction as the note's successor, or with none deprecates the
// note, and returns what it wrote. Both are changes to files, for the usual review.
func Object(ctx context.Context, s *memory.Store, o Objection) (*memory.Result, error) {
	wrong, _, err := Target(ctx, s, o.ID)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(o.Correction) == "" {
		changes := memory.Changes{Status: new("deprecated")}
		if reason := strings.TrimSpace(o.Reason); reason != "" {
			changes.Append = s.Labels().Wrong + " " + reason
		}
		return s.Edit(ctx, wrong.Path, changes)
	}
	if len(wrong.SupersededBy) > 0 {
		return nil, fmt.Errorf("%s is already superseded by %s; correct that one", wrong.ID, wrong.SupersededBy[len(wrong.SupersededBy)-1])
	}
	// It is to come up wherever the wrong note did.
	correction := memory.NewNote{
		Title: o.Correction, Body: o.Reason, Type: wrong.Type, Tags: wrong.Tags, When: wrong.When, Supersedes: []string{wrong.Path},
		Source: o.Source, Inbox: o.Inbox || wrong.InInbox(), Encrypt: o.Encrypt,
	}
	if wrong.ReadOnly { // of which only a section may be wrong
		correction.Type, correction.Supersedes = "", []string{wrong.ID}
	}
	for _, file := range index.FilesOf(wrong.Note) {
		if path := filepath.Join(s.Root, file); filepath.IsLocal(file) && (vault.IsGlob(file) || fsutil.Exists(path)) {
			correction.Files = append(correction.Files, path)
		}
	}
	return s.Add(ctx, correction)
}

// Unhelpful has recall push a note less in this clone, or with undo as much as
// at first. No file of the vault changes.
func Unhelpful(ctx context.Context, s *memory.Store, id string, undo bool) (*memory.Result, error) {
	n, _, err := Target(ctx, s, id)
	if elsewhere, is := errors.AsType[*memory.ElsewhereError](err); is {
		n = elsewhere.Note
	} else if err != nil {
		return nil, err
	}
	if undo {
		return n, s.State.Unhelpful().Remove(n.ID)
	}
	return n, s.State.Unhelpful().Add(n.Note)
}
