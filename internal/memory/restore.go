package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/copies"
	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/vault"
)

// A lostNote is a copy whose note is nowhere else.
type lostNote struct {
	*vault.Note
	copy   copies.Copy
	stored []byte
}

func (m *Memory) readCopy(c copies.Copy) lostNote {
	stored, _ := os.ReadFile(c.Path())
	n := m.Vault.Open(c.Name, stored)
	n.Path, n.Project, n.Body = m.PathOf(c.Name), m.Project(), ""
	return lostNote{n, c, stored}
}

// Lost returns the uncommitted and inbox notes that have vanished from this
// work tree or with a removed one, and that no commit, stash or trash holds.
// With ids, it returns those alone.
func (m *Memory) Lost(ctx context.Context, ids ...string) ([]*vault.Note, error) {
	lost, err := m.lost(ctx)
	if err == nil && len(ids) > 0 {
		lost, err = pick(lost, ids)
	}
	return notesOf(lost), err
}

func notesOf(lost []lostNote) []*vault.Note {
	notes := make([]*vault.Note, len(lost))
	for i, l := range lost {
		notes[i] = l.Note
	}
	return notes
}

func (m *Memory) lost(ctx context.Context) ([]lostNote, error) {
	if m.trackedPath() == "" {
		return nil, nil
	}
	// Another work tree's losses are its own, for as long as it is there.
	shelves := slices.DeleteFunc(m.shelf().Others(), func(s copies.Shelf) bool { return fsutil.Exists(s.Vault.Dir) })
	var lost []lostNote
	for _, shelf := range append(shelves, m.shelf()) {
		for _, c := range shelf.List(true) {
			if !shelf.Vault.Exists(c.Name) {
				lost = append(lost, m.readCopy(c))
			}
		}
	}
	if len(lost) == 0 {
		return nil, nil
	}
	held, err := m.Repo.ReachableBlobs(ctx, m.trackedPath())
	if err != nil {
		return nil, err
	}
	tip, _ := m.Repo.Resolve(ctx, "HEAD")
	skip := m.removedLedger().ids()
	for _, id := range m.trashed() {
		skip[id] = true
	}
	lost = slices.DeleteFunc(lost, func(l lostNote) bool {
		return len(l.stored) == 0 || held[l.Path] || slices.ContainsFunc(repo.BlobHashes(l.stored, tip), func(hash string) bool { return held[hash] })
	})
	// A note may have been renamed by hand, and may have left a copy under each name.
	slices.SortStableFunc(lost, func(a, b lostNote) int {
		_, aChanged := fsutil.SigOf(a.copy.Path())
		_, bChanged := fsutil.SigOf(b.copy.Path())
		return bChanged.Compare(aChanged)
	})
	if fsutil.Exists(m.Vault.Dir) {
		err = m.read(index.Stat, func(r *reader) error {
			for _, l := range lost {
				skip[l.ID] = skip[l.ID] || len(r.Set[:1].Having(index.FieldID, l.ID)) > 0
			}
			return nil
		})
	}
	lost = slices.DeleteFunc(lost, func(l lostNote) bool {
		skipped := skip[l.ID]
		skip[l.ID] = true
		return skipped
	})
	slices.SortStableFunc(lost, func(a, b lostNote) int { return strings.Compare(path.Base(a.Name), path.Base(b.Name)) })
	return lost, err
}

// trashed returns the ids of the notes in Obsidian's trash.
func (m *Memory) trashed() []string {
	var ids []string
	for _, dir := range []string{m.Vault.Dir, m.Root} {
		trash := &vault.Vault{Dir: filepath.Join(dir, ".trash"), Cipher: m.Vault.Cipher}
		_ = fs.WalkDir(os.DirFS(trash.Dir), ".", func(name string, _ fs.DirEntry, _ error) error {
			if n, err := trash.Read(name); err == nil {
				ids = append(ids, n.ID)
			}
			return nil
		})
	}
	return ids
}

// Restore puts notes that Lost returned back in the vault.
func (m *Memory) Restore(ctx context.Context, notes []*vault.Note) error {
	wanted := map[string]bool{}
	for _, n := range notes {
		wanted[n.ID] = true
	}
	return m.Locked(func() error {
		lost, err := m.lost(ctx)
		if err != nil {
			return err
		}
		// `git clean` may have taken the vault itself, and with it the settings.
		if !m.Vault.Exists(".gitignore") {
			if _, _, err := Create(CreateOptions{Options: Options{Dir: m.Dir, Vault: m.Vault.Dir}, restoring: true}); err != nil {
				return err
			}
		}
		lost = slices.DeleteFunc(lost, func(l lostNote) bool { return !wanted[l.ID] })
		files := make([]vault.File, len(lost))
		for i, l := range lost {
			files[i] = vault.File{Name: m.UnusedName(l.Name), Data: l.stored}
		}
		if err := m.write(files...); err != nil {
			return err
		}
		for _, l := range lost {
			if l.copy.Dir != m.shelf().Dir {
				err = errors.Join(err, l.copy.Drop())
			}
		}
		return err
	})
}

// ForgetLost deletes the copies of notes that Lost returned, for good.
func (m *Memory) ForgetLost(notes []*vault.Note) error {
	return errors.Join(m.removedLedger().add(notes), m.wipeCopies(notes))
}

// OpenRemains opens the place of a vault that is gone, if any notes are lost.
func OpenRemains(opts Options) (*Memory, error) {
	place, missing := Locate(opts)
	if !errors.Is(missing, ErrNoVault) {
		return nil, missing
	}
	m, err := place.Open()
	if err != nil {
		return nil, err
	}
	if lost, err := m.lost(context.Background()); err != nil || len(lost) == 0 {
		return nil, cmp.Or(err, missing)
	}
	return m, nil
}

func pick(lost []lostNote, ids []string) ([]lostNote, error) {
	var picked []lostNote
	for _, id := range ids {
		matches := slices.DeleteFunc(slices.Clone(lost), func(l lostNote) bool {
			return l.ID != id && (len(id) < vault.MinPrefix || !strings.HasPrefix(l.ID, strings.ToLower(id)))
		})
		if len(matches) != 1 {
			return nil, fmt.Errorf("%q is not the id of one lost note; `memvault restore --dry-run` lists them", id)
		}
		if !slices.ContainsFunc(picked, func(l lostNote) bool { return l.ID == matches[0].ID }) {
			picked = append(picked, matches[0])
		}
	}
	return picked, nil
}
