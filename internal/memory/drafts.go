package memory

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/vault"
)

// Status is what in the vault has not reached a commit.
type Status struct {
	Branch string `json:"branch,omitempty"`
	// Drafts are the new and edited notes that a commit here would take.
	Drafts []*vault.Note `json:"drafts"`
	// OtherBranches are drafts that were written on another branch.
	OtherBranches []*vault.Note `json:"other_branches"`
	// Deleted are the paths of committed notes that the work tree lacks.
	Deleted []string `json:"deleted"`
	// Files are the vault's other uncommitted files, such as its settings.
	Files []string      `json:"files"`
	Inbox []*vault.Note `json:"inbox"`
	// Lost are the notes that Restore can bring back.
	Lost []*vault.Note `json:"lost"`

	// foreign are changed files in the vault's folder that are no part of it.
	foreign []string
}

// Status returns the inbox, and the notes that are uncommitted or lost.
func (m *Memory) Status(ctx context.Context) (*Status, error) {
	s, err := m.pending(ctx)
	if err != nil {
		return nil, err
	}
	if s.Inbox = []*vault.Note{}; fsutil.Exists(m.Vault.Dir) {
		if s.Inbox, err = m.Inbox(); err != nil {
			return nil, err
		}
	}
	m.copyNotes(slices.Concat(s.Drafts, s.OtherBranches)...) // some were written in an editor
	m.releaseCopies()
	s.Lost, err = m.Lost(ctx)
	return s, err
}

// pending returns the part of the status that git knows.
func (m *Memory) pending(ctx context.Context) (*Status, error) {
	s := &Status{Drafts: []*vault.Note{}, OtherBranches: []*vault.Note{}, Deleted: []string{}, Files: []string{}}
	dir := m.trackedPath()
	if dir == "" {
		return s, nil
	}
	s.Branch = m.Repo.Branch()
	changes, err := m.Repo.Status(ctx, dir)
	if err != nil {
		return nil, err
	}
	owns := m.Repo.DraftOwner(m.Config.DefaultBranch)
	for _, change := range changes {
		name := gitstate.NoteName(dir, change.Path)
		n, err := m.Vault.Read(name)
		switch {
		case change.New && change.Deleted:
		case name != "" && change.Deleted:
			s.Deleted = append(s.Deleted, change.Path)
		case !isVaultFile(strings.TrimPrefix(change.Path, dir+"/")):
			s.foreign = append(s.foreign, change.Path)
		case name == "" || err != nil:
			s.Files = append(s.Files, change.Path)
		default:
			n.Path, n.Project, n.Trust, n.Body = change.Path, m.Project(), vault.TrustDraft, ""
			if info, err := os.Lstat(m.Vault.Path(name)); err == nil && n.Created.IsZero() {
				n.Created = info.ModTime().UTC().Truncate(time.Second) // as the index dates it
			}
			// An edit belongs here, wherever the note was first written.
			if change.Untracked && !owns(n.Branch, n.Created) {
				s.OtherBranches = append(s.OtherBranches, n)
			} else {
				s.Drafts = append(s.Drafts, n)
			}
		}
	}
	return s, nil
}

// recentNotes is how far back a hook looks for drafts. `status` finds them all.
const recentNotes = 30

// recentDrafts returns the uncommitted notes among the newest that pass wanted.
func (r *reader) recentDrafts(wanted func(*vault.Note) bool) []*vault.Note {
	if r.git().Vault == "" {
		return nil
	}
	var drafts []*vault.Note
	looked := 0
	for d := range r.Set[:1].Newest(index.Filter{ExceptState: index.StateInbox}) {
		if looked++; looked > recentNotes {
			break
		}
		if r.trust(d) != vault.TrustDraft {
			continue
		}
		if n := d.Note(); n != nil && wanted(n) {
			drafts = append(drafts, n)
		}
	}
	return drafts
}

// strayDrafts returns the recent drafts that were written on another branch.
func (r *reader) strayDrafts() []*vault.Note {
	if r.m.Repo == nil {
		return nil
	}
	owns := r.m.Repo.DraftOwner(r.m.Config.DefaultBranch)
	return r.recentDrafts(func(n *vault.Note) bool {
		return !owns(n.Branch, n.Created) && !r.git().Committed(r.m.PathOf(n.Name))
	})
}
