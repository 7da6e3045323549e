package memory

import (
	"cmp"
	"fmt"
	"slices"

	"memvault/index"
	"memvault/internal/keys"
	"memvault/vault"
)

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
func (m *Memory) Reencrypt(ids ...string) (report Reencryption, err error) {
	err = m.Locked(func() error {
		// Going on would lock them out of notes that they can read now.
		if pending, err := m.Keys.Pending(); err != nil {
			return err
		} else if len(pending) > 0 {
			return fmt.Errorf("you have not accepted %s; run `memvault key accept` or `memvault key remove` first", pending[0])
		}
		chosen, err := m.Find(ids...)
		if err != nil {
			return err
		}
		var notes []*vault.Note
		err = m.read(index.Verify, func(r *reader) error {
			notes, report.Locked = nil, nil
			for d := range r.All(index.Filter{}) {
				n := d.Note()
				isChosen := slices.ContainsFunc(chosen, func(c *vault.Note) bool { return c.Name == n.Name })
				if n.Locked {
					report.Locked = append(report.Locked, m.PathOf(n.Name))
				} else if n.Encrypted || m.Config.Encrypt || isChosen {
					notes = append(notes, n)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		report.Notes = len(notes)
		if report.WerePlain, err = m.encrypt(notes); err != nil {
			return err
		}
		// This forgets having accepted the keys that have left the list.
		if err := m.Keys.Remove(); err != nil {
			return err
		}
		report.Recipients, err = m.Keys.Recipients()
		return err
	})
	return report, err
}

// encrypt writes notes encrypted and deletes those that were plain, which get
// new names. It returns how many were.
func (m *Memory) encrypt(notes []*vault.Note) (int, error) {
	moves, taken := map[string]string{}, map[string]bool{}
	for _, n := range notes {
		if n.Encrypted {
			continue
		}
		name := m.UnusedName(vault.FileName(&vault.Note{ID: n.ID, Computed: vault.Computed{Encrypted: true}}, n.InInbox()))
		if taken[name] {
			return 0, fmt.Errorf("two notes have the id %s; `memvault check` names them", n.ID)
		}
		moves[n.Name], taken[name] = name, true
	}
	for batch := range slices.Chunk(notes, importBatch) {
		files := make([]vault.File, len(batch))
		for i, n := range batch {
			var err error
			if files[i], err = m.encryptedFile(n, moves); err != nil {
				return 0, err
			}
		}
		if err := m.write(files...); err != nil {
			return 0, err
		}
		for i, n := range batch {
			if n.Name != files[i].Name {
				if err := m.removeFile(n.Name); err != nil {
					return 0, err
				}
			}
			n.Name, n.Encrypted = files[i].Name, true
		}
	}
	return len(moves), nil
}

// encryptedFile returns a note's text under its new name, with its links
// corrected, and with whatever its old name said of it written in.
func (m *Memory) encryptedFile(n *vault.Note, moves map[string]string) (vault.File, error) {
	file := vault.File{Name: cmp.Or(moves[n.Name], n.Name)}
	data, err := m.Vault.ReadFile(n.Name)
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
