package distill

import (
	"slices"

	"memvault/internal/textutil"
	"memvault/vault"
)

// SummaryKey is the Key of a session's summary.
const SummaryKey = "summary"

// A Draft is a note as the session so far would have it.
type Draft struct {
	// Key names the draft within its session, however often it is amended.
	Key  string
	Note vault.Note
	// Keep says that the note is worth a review, and belongs in the tracked folders.
	Keep bool
	// Local says that the note stays in the inbox, whatever the settings.
	Local bool
	// Withdrawn says that the note drafted under Key should no longer exist.
	// No other field is then set.
	Withdrawn bool
}

// MarkSensitive keeps the draft in the inbox, and tells its readers why.
func (d *Draft) MarkSensitive() {
	d.Local = true
	d.Note.Tags = textutil.Unique(slices.Concat(d.Note.Tags, []string{vault.SensitiveTag}))
}

// ChangesTo returns the session's edits of the files, oldest first.
func (d *Digest) ChangesTo(files []string) []Change {
	return slices.DeleteFunc(slices.Clone(d.Changes), func(c Change) bool { return !slices.Contains(files, c.Path) })
}

// BranchOf returns the branch that a note on the files belongs to: where they
// were last changed, or else where the steps last committed or ended.
func (d *Digest) BranchOf(files []string, steps []Step) string {
	if changes := d.ChangesTo(files); len(changes) > 0 {
		return changes[len(changes)-1].Branch
	}
	last := steps[len(steps)-1]
	for _, step := range slices.Backward(steps) {
		if step.Kind == Commit && step.Turn == last.Turn {
			return step.Branch
		}
	}
	return last.Branch
}

// Edited returns the files that the session changed, or the newest of them.
func (d *Digest) Edited() []string {
	var files []string
	for _, change := range d.Changes {
		files = append(files, change.Path)
	}
	return newest(textutil.Unique(files), maxFiles)
}
