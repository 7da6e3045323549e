package memory

import (
	"maps"
	"path"
	"slices"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/importer"
	"memvault/vault"
)

// importBatch is how many notes share one wait for the disk.
const importBatch = 1000

// ImportOptions say how to import.
type ImportOptions struct {
	// Inbox is where the notes that have no Name go.
	Inbox  bool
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
func (m *Memory) Import(batch importer.Batch, opts ImportOptions) (ImportReport, error) {
	report := ImportReport{Skipped: map[string]int{}, Warnings: batch.Warnings, DryRun: opts.DryRun}
	maps.Copy(report.Skipped, batch.Skipped)
	err := m.Locked(func() error {
		if err := m.selectNew(batch.Notes, opts, &report); err != nil || opts.DryRun {
			return err
		}
		m.clearInterrupted(report.Notes)
		for notes := range slices.Chunk(report.Notes, importBatch) {
			m.ReportProgress("importing", report.Added, len(report.Notes))
			if err := m.writePrepared(notes); err != nil {
				return err
			}
			report.Added += len(notes)
			if err := m.importedLedger().add(notes); err != nil {
				m.Log.Warn("cannot record an import", "error", err)
			}
		}
		m.ReportProgress("importing", report.Added, len(report.Notes))
		return m.Refresh(index.Stat)
	})
	if opts.DryRun {
		report.Added = len(report.Notes)
	}
	return report, err
}

// clearInterrupted removes the half-written batch of an import that was killed
// while it wrote these notes. Whoever holds the lock is the only importer.
func (m *Memory) clearInterrupted(notes []*vault.Note) {
	folders := map[string]bool{}
	for _, n := range notes {
		folders[path.Dir(n.Name)] = true
	}
	for folder := range folders {
		fsutil.RemoveTemps(m.Vault.Path(folder), "\nsource: import/")
	}
}

// selectNew prepares the notes that are to be written, in report.Notes.
func (m *Memory) selectNew(notes []*vault.Note, opts ImportOptions, report *ImportReport) error {
	present := map[string]bool{}
	err := m.read(index.Stat, func(r *reader) error {
		for d := range r.All(index.Filter{}) {
			present[d.ID()] = true
		}
		return nil
	})
	if err != nil {
		return err
	}
	wasRemoved, names := m.removedBefore(opts.Restoring), map[string]bool{}
	secrets := m.Journals().Secrets()
	for i, n := range notes {
		m.ReportProgress("checking", i+1, len(notes))
		if present[n.ID] {
			report.Present++
			continue
		}
		inbox := opts.Inbox
		// A name is made from the title, so it may hold what the title must lose.
		if n.Name != "" && (names[n.Name] || m.Vault.Exists(n.Name) || m.Scrub(n.Title+" "+n.Name) != n.Title+" "+n.Name) {
			inbox, n.Name = n.InInbox(), ""
		}
		if m.prepare(n, inbox, secrets); wasRemoved(n) {
			report.Removed++
			continue
		}
		if len(n.Render()) > vault.MaxNoteSize {
			report.Skipped["over 1 MiB"]++
			continue
		}
		present[n.ID], names[n.Name] = true, true
		report.Notes = append(report.Notes, n)
		if n.InInbox() {
			report.Inbox++
		}
	}
	return nil
}

// removedBefore returns a test for a note that the vault had, and lacks now.
func (m *Memory) removedBefore(restoring bool) func(*vault.Note) bool {
	removed, stems := m.removedLedger().ids(), map[string]bool{}
	if !restoring {
		maps.Copy(removed, m.importedLedger().ids())
		for _, file := range m.EverCommitted() {
			stems[vault.NameStem(file)] = true
		}
	}
	return func(n *vault.Note) bool {
		return removed[n.ID] || stems[vault.NameStem(vault.FileName(n, false))]
	}
}
