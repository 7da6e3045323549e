package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/keys"
	"memvault/internal/workspace"
	"memvault/vault"
)

const (
	diffDriver = "memvault"
	// The armor has no lines that git could merge; lists of keys add up.
	attributes = "*" + vault.EncryptedSuffix + " diff=" + diffDriver + " merge=binary\n/" + vault.RecipientsFile + " merge=union\n"
)

// ShowDiffs has git in this clone show encrypted notes as text, or no longer.
// It does nothing for a vault that has never been encrypted.
func ShowDiffs(ctx context.Context, w workspace.Workspace, readable bool) {
	if w.Repo == nil || readable && !w.Vault.Exists(vault.RecipientsFile) {
		return
	}
	command := ""
	if readable {
		command = "memvault key decrypt"
	}
	if err := w.Repo.Config().SetTextconv(ctx, diffDriver, command); err != nil {
		w.Logger("").Warn("cannot set up git diff for encrypted notes", "error", err)
	}
}

// setUpEncryption makes the vault ready for an encrypted note.
func (tx *Tx) setUpEncryption() error {
	if !tx.env.Vault.Exists(vault.RecipientsFile) {
		return tx.AddKeys()
	}
	ShowDiffs(tx.ctx, tx.env.Workspace, true)
	return nil
}

// AddKeys lists public keys in the vault and accepts them. The user's own is
// listed too, and made if they have none.
func (tx *Tx) AddKeys(recipients ...keys.Recipient) error {
	e := tx.env
	own, err := e.Keys.Own()
	if err != nil {
		return err
	}
	if own.Name == "" {
		own.Name = tx.Author()
	}
	if err := e.Keys.Add(append([]keys.Recipient{own}, recipients...)...); err != nil {
		return err
	}
	ShowDiffs(tx.ctx, e.Workspace, true)
	existing, _ := e.Vault.ReadStored(".gitattributes")
	if strings.Contains(string(existing), "diff="+diffDriver) {
		return nil
	}
	return fsutil.WriteFile(e.Vault.Path(".gitattributes"), append([]byte(attributes), existing...), 0o644)
}

// RemoveKeys takes public keys off the vault's list. It also forgets having
// accepted those that have left the list in other ways.
func (tx *Tx) RemoveKeys(recipients ...keys.Recipient) error {
	return tx.env.Keys.Remove(recipients...)
}

// A Reencryption is what Reencrypt did.
type Reencryption struct {
	Notes int `json:"notes"`
	// WerePlain is how many of the notes had been in plain text.
	WerePlain  int              `json:"were_plain"`
	Recipients []keys.Recipient `json:"recipients"`
	// Locked are the paths of the notes that the user's keys do not open.
	Locked []string `json:"locked,omitempty"`
}

// Reencrypt encrypts every encrypted note again, to the recipients that are
// listed now, along with the notes in ids or, with the setting encrypt, all.
func (s *Store) Reencrypt(ctx context.Context, ids ...string) (report Reencryption, err error) {
	err = s.Update(ctx, func(tx *Tx) error {
		// Going on would lock them out of notes that they can read now.
		if pending, err := s.Keys.Pending(); err != nil {
			return err
		} else if len(pending) > 0 {
			return fmt.Errorf("you have not accepted %s; run `memvault key accept` or `memvault key remove` first", pending[0])
		}
		var notes []*vault.Note
		err := tx.Read(index.Verify, func(v *View) (err error) {
			notes, report.Locked, err = toEncrypt(v, ids)
			return err
		})
		if err != nil {
			return err
		}
		named, err := tx.Find(ids...)
		if err != nil {
			return err
		}
		report.Notes = len(notes)
		if report.WerePlain, err = tx.encrypt(notes); err != nil {
			return err
		}
		if err := tx.hideTitles(named); err != nil {
			return err
		}
		if err := tx.RemoveKeys(); err != nil {
			return err
		}
		report.Recipients, err = s.Keys.Recipients()
		return err
	})
	return report, err
}

// hideTitles corrects the links to notes that were in plain text, which give their titles away.
func (tx *Tx) hideTitles(former []*Result) error {
	for _, old := range former {
		if old.Encrypted {
			continue
		}
		found, err := tx.Find(append([]string{old.ID}, old.Backlinks...)...)
		if err != nil {
			return err
		}
		now := found[0]
		moves := map[string]string{old.Name: now.Name}
		for _, linking := range found[1:] {
			err := tx.Rewrite(linking.Note, func(n *vault.Note) error {
				n.Body = strings.ReplaceAll(n.Body, vault.Link(linking.Note, old.Note), vault.Link(linking.Note, now.Note))
				n.Body = vault.Relink(n.Body, linking.Name, linking.Name, func(target string) string { return cmp.Or(moves[target], target) })
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// toEncrypt returns the notes that Reencrypt takes, and the paths of those that it cannot.
func toEncrypt(v *View, ids []string) (notes []*vault.Note, locked []string, err error) {
	chosen := map[index.Doc]bool{}
	for _, id := range ids {
		d, err := v.ResolveTarget(id)
		if err != nil {
			return nil, nil, err
		}
		chosen[d] = true
	}
	for d := range v.notes.All(index.Filter{}) {
		if n := d.Note(); n.Locked {
			locked = append(locked, v.env.PathOf(n.Name))
		} else if n.Encrypted || v.env.Config.Encrypt || chosen[d] {
			notes = append(notes, n)
		}
	}
	return notes, locked, nil
}

// encrypt writes notes encrypted and deletes those that were plain, which get
// new names. It returns how many were.
func (tx *Tx) encrypt(notes []*vault.Note) (int, error) {
	moves, taken := map[string]string{}, map[string]bool{}
	for _, n := range notes {
		if n.Encrypted {
			continue
		}
		name := tx.UnusedName(vault.FileName(&vault.Note{ID: n.ID, Encrypted: true}, n.InInbox()))
		if taken[name] {
			return 0, fmt.Errorf("two notes have the id %s; `memvault check` names them", n.ID)
		}
		moves[n.Name], taken[name] = name, true
	}
	for batch := range slices.Chunk(notes, notesPerWrite) {
		files := make([]vault.File, len(batch))
		for i, n := range batch {
			var err error
			if files[i], err = movedFile(tx.env.Vault, n, moves); err != nil {
				return 0, err
			}
		}
		if err := tx.PutStored(files...); err != nil {
			return 0, err
		}
		for i, n := range batch {
			if n.Name != files[i].Name {
				if err := tx.Delete(n.Name); err != nil {
					return 0, err
				}
			}
			n.Name, n.Encrypted = files[i].Name, true
		}
	}
	return len(moves), nil
}

// movedFile returns a note's text under its new name, with its links corrected,
// and with whatever its old name said of it written in.
func movedFile(v *vault.Vault, n *vault.Note, moves map[string]string) (vault.File, error) {
	file := vault.File{Name: cmp.Or(moves[n.Name], n.Name)}
	data, err := v.ReadFile(n.Name)
	if err != nil {
		return file, err
	}
	before, after := vault.Parse(file.Name, data), vault.Parse(file.Name, data)
	after.ID, after.Title, after.Created = n.ID, n.Title, n.Created
	after.Body = vault.Relink(after.Body, n.Name, file.Name, func(target string) string { return cmp.Or(moves[target], target) })
	if file.Data, err = vault.Edit(data, before, after); err != nil {
		file.Data = data // broken frontmatter cannot be edited, but can be encrypted
	}
	return file, nil
}
