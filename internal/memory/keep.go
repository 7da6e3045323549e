package memory

import (
	"fmt"
	"path"
	"strings"

	"memvault/index"
	"memvault/vault"
)

// Inbox returns the notes in the inbox, oldest first, without their bodies.
// With types, it returns only those.
func (m *Memory) Inbox(types ...string) (notes []*vault.Note, err error) {
	err = m.read(index.Stat, func(r *reader) error {
		notes = r.cards(r.Oldest(index.Filter{State: index.StateInbox, Types: types}), 0, 0)
		return nil
	})
	return notes, err
}

// Keep moves notes out of the inbox, to where git sees them, and corrects the
// links to and from them.
func (m *Memory) Keep(ids ...string) ([]*vault.Note, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	var keptIDs []string
	err := m.Locked(func() error {
		notes, err := m.Show(ids...)
		if err != nil {
			return err
		}
		moves := map[string]string{}
		var linking []string
		for _, n := range notes {
			if !n.InInbox() {
				return fmt.Errorf("%s is not in the inbox: it is %s", n.ID, n.Path)
			}
			if m.Config.Encrypt && !n.Encrypted {
				if _, err := m.encrypt([]*vault.Note{n}); err != nil {
					return err
				}
			}
			name := path.Join(vault.Folder(n), path.Base(n.Name))
			if n.Encrypted {
				name = vault.FileName(n, false)
			}
			moves[n.Name] = m.UnusedName(name)
			keptIDs, linking = append(keptIDs, n.ID), append(linking, n.Backlinks...)
		}
		others, err := m.Show(linking...)
		if err != nil {
			return err
		}
		return m.move(append(notes, others...), moves)
	})
	if err != nil {
		return nil, err
	}
	return m.Show(keptIDs...)
}

// move renames the notes that are in moves, and corrects the links of all.
func (m *Memory) move(notes []*vault.Note, moves map[string]string) error {
	done := map[string]bool{}
	for _, n := range notes {
		from := n.Name
		to, moving := moves[from]
		if done[from] || !moving && !n.InInbox() {
			continue // a tracked file is not touched for another's sake
		}
		done[from] = true
		if moving {
			if err := m.MoveFile(from, to); err != nil {
				return err
			}
			n.Name = to
		}
		err := m.rewrite(n, func(edited *vault.Note) error {
			edited.Body = vault.Relink(edited.Body, from, n.Name, func(target string) string {
				if now, moved := moves[target]; moved {
					return now
				}
				if moving && strings.HasPrefix(target, vault.Inbox+"/") {
					return "" // teammates could not follow it
				}
				return target
			})
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
