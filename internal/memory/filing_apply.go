package memory

import (
	"strings"

	"memvault/vault"
)

// apply makes the planned changes, having first saved what they are.
func (f *filing) apply() error {
	var writes []*slot
	for _, sl := range f.all() {
		if n := sl.next; n != nil {
			digest := vault.DigestOf(n.Render())
			if sl.amendable && n.Name == sl.onDisk.Name && digest == sl.onDisk.Digest {
				continue
			}
			sl.Writing = &filed{ID: n.ID, Name: n.Name, Digest: digest.String(), Said: sl.words(), Tree: f.root, Branch: n.Branch}
			writes = append(writes, sl)
		}
	}
	if f.report.DryRun {
		f.count(writes)
		return nil
	}
	if err := f.save(f.s); err != nil {
		return err
	}
	if err := f.put(writes); err != nil {
		return err
	}
	f.count(writes)
	for _, sl := range f.all() {
		if sl.Withdrawn && sl.amendable {
			if err := f.withdraw(sl.onDisk); err != nil {
				return err
			}
			sl.last().Withdrawn = true
		}
		sl.Due = false
	}
	return nil
}

func (f *filing) count(writes []*slot) {
	for _, sl := range writes {
		f.written = append(f.written, sl.next)
		if f.report.Added++; sl.next.InInbox() {
			f.report.Inbox++
		}
	}
}

func (f *filing) put(writes []*slot) error {
	if len(writes) == 0 {
		return nil
	}
	// Planning takes a while, and a person's editor takes no lock.
	for _, sl := range writes {
		if sl.amendable && !f.unchanged(sl.onDisk) {
			return errEditedMeanwhile
		}
	}
	var notes, fresh, bystanders []*vault.Note
	moves := map[string]string{}
	for _, sl := range writes {
		notes = append(notes, sl.next)
		if !sl.amendable {
			fresh = append(fresh, sl.next)
		} else if from := sl.onDisk.Name; from != sl.next.Name {
			if err := f.moveFile(from, sl.next.Name); err != nil {
				return err
			}
			moves[from] = sl.next.Name
		}
	}
	if err := f.writePrepared(notes); err != nil {
		return err
	}
	for _, sl := range writes {
		sl.wrote(*sl.Writing)
		sl.Writing = nil
	}
	// So that a note deleted by hand stays deleted, even if the state is lost.
	if err := f.importedLedger().add(fresh); err != nil {
		f.Log.Warn("cannot record a captured note", "error", err)
	}
	for _, sl := range f.slots {
		if sl.onDisk != nil && !sl.amendable && len(moves) > 0 && strings.Contains(sl.onDisk.Body, "](") {
			bystanders = append(bystanders, sl.onDisk)
		}
	}
	return f.move(bystanders, moves)
}

func (f *filing) unchanged(n *vault.Note) bool {
	data, err := f.Vault.ReadFile(n.Name)
	return err == nil && vault.DigestOf(data) == n.Digest
}

// withdraw deletes a note that its session has taken back.
func (f *filing) withdraw(n *vault.Note) error {
	if err := f.removedLedger().add([]*vault.Note{n}); err != nil {
		return err
	}
	return f.removeFile(n.Name)
}
