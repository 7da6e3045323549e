package memory

import (
	"context"
	"path"
	"slices"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/vault"
)

// notesPerWrite is how many notes share one wait for the disk.
const notesPerWrite = 1000

// ImportOptions say how to import.
type ImportOptions struct {
	DryRun bool
	// Restoring brings back notes that were deleted other than by Remove.
	Restoring bool
}

// An ImportReport accounts for every record of an import.
type ImportReport struct {
	Added int `json:"added"`
	// Inbox is how many of the added notes are in the inbox.
	Inbox int `json:"inbox"`
	// Present were there already, and Removed had been removed.
	Present int `json:"present"`
	Removed int `json:"removed"`
	// Updated are the paths of the notes that followed a change of their source.
	Updated []string `json:"updated,omitempty"`
	// Skipped counts the records that made no note, by reason.
	Skipped map[string]int `json:"skipped"`
	// Settings are those that were carried over from the source.
	Settings map[string]string `json:"settings,omitempty"`
	// Warnings name the records that could not be read.
	Warnings []string      `json:"warnings,omitempty"`
	DryRun   bool          `json:"dry_run,omitempty"`
	Notes    []*vault.Note `json:"-"`
}

// Import writes those of the notes that the vault does not have and never
// had, so it can be repeated, also after an interruption.
func (s *Store) Import(ctx context.Context, notes []*vault.Note, opts ImportOptions) (ImportReport, error) {
	report := ImportReport{Skipped: map[string]int{}, DryRun: opts.DryRun}
	err := s.Update(ctx, func(tx *Tx) error {
		if err := report.selectNew(tx, notes, opts); err != nil {
			return err
		}
		if opts.DryRun {
			report.Added = len(report.Notes)
			return nil
		}
		clearInterrupted(s.Vault, report.Notes)
		for batch := range slices.Chunk(report.Notes, notesPerWrite) {
			s.Progress("importing", report.Added, len(report.Notes))
			if err := tx.Put(batch...); err != nil {
				return err
			}
			report.Added += len(batch)
			if err := s.State.Written().Add(batch...); err != nil {
				s.Log.Warn("cannot record an import", "error", err)
			}
		}
		s.Progress("importing", report.Added, len(report.Notes))
		return s.Refresh(ctx, index.Stat)
	})
	return report, err
}

// clearInterrupted removes the half-written batch of an import that was killed
// while it wrote these notes. Whoever holds the lock is the only importer.
func clearInterrupted(v *vault.Vault, notes []*vault.Note) {
	folders := map[string]bool{}
	for _, n := range notes {
		folders[path.Dir(n.Name)] = true
	}
	for folder := range folders {
		fsutil.RemoveTemps(v.Path(folder), "\nsource: import/")
	}
}

// selectNew prepares the notes that are to be written, in r.Notes.
func (r *ImportReport) selectNew(tx *Tx, notes []*vault.Note, opts ImportOptions) error {
	present := map[string]bool{}
	err := tx.Read(index.Stat, func(v *View) error {
		for d := range v.notes.All(index.Filter{}) {
			present[d.ID()] = true
		}
		return nil
	})
	if err != nil {
		return err
	}
	respected := DeletedAnywhere
	if opts.Restoring {
		respected = Removed
	}
	wasDeleted, names := tx.WasDeleted(respected), map[string]bool{}
	canKeepName := func(n *vault.Note) bool {
		// A name is made from the title, so it may hold what the title must lose.
		text := n.Title + " " + n.Name
		return !names[n.Name] && !tx.env.Vault.Exists(n.Name) && tx.redactor.Text(text) == text
	}
	for i, n := range notes {
		tx.env.Progress("checking", i+1, len(notes))
		if present[n.ID] {
			r.Present++
			continue
		}
		inbox := n.InInbox()
		if n.Name != "" && !canKeepName(n) {
			n.Name = ""
		}
		switch file := tx.prepare(n, inbox); {
		case wasDeleted(n):
			r.Removed++
		case len(file) > vault.MaxNoteSize:
			r.Skipped["over 1 MiB"]++
		default:
			present[n.ID], names[n.Name] = true, true
			r.Notes = append(r.Notes, n)
			if n.InInbox() {
				r.Inbox++
			}
		}
	}
	return nil
}
