package marks

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/repo"
	"memvault/vault"
)

// A trail is what the commits up to Head did with an anchor's lines.
type trail struct {
	Head, Shallow string
	// Paths are all that were looked at: the trail holds until a commit changes one.
	Paths []string
	// End is where Head has the lines, or where they were last seen.
	End anchor.Place
	// Uncommitted says that no commit ever held them.
	Uncommitted bool `json:",omitempty"`
	// Searched is the state of the work tree when it was last searched in vain.
	Searched string `json:",omitempty"`
	// Sparse says that the checkout leaves End's file out.
	Sparse string `json:",omitempty"`
}

// trace looks for lines that have left their file: through history, and then
// among the changes that are not committed yet.
func (m *Marker) trace(a anchor.Anchor, n *vault.Note) (anchor.Place, bool) {
	tips, err := m.Tips()
	if err != nil {
		return anchor.Place{}, false
	}
	name := "trails/" + vault.DigestOf([]byte(a.String())).String()
	var t trail
	cached := m.At == "" && m.cache.load(name, &t)
	before := t
	if !cached || !m.stillHolds(t, tips.Head) {
		if t, err = m.follow(a, n, tips.Head); err != nil {
			return anchor.Place{}, false
		}
		cached = false
	}
	t.Head = tips.Head
	place := m.finish(a, &t)
	if m.At == "" && (!cached || t.Head != before.Head || t.Searched != before.Searched || t.Sparse != before.Sparse) {
		m.cache.store(name, t)
	}
	return place, true
}

func (m *Marker) stillHolds(t trail, head string) bool {
	if t.Shallow != m.Repo.ShallowStamp() || t.Head != head && (t.Head == "" || head == "") {
		return false
	}
	if t.Head == head {
		return true
	}
	touched, known := m.touched[t.Head]
	if !known {
		var err error
		if touched, err = m.Repo.Touched(m.searching(), t.Head, head); err != nil {
			touched = nil
		}
		m.touched[t.Head] = touched
	}
	for changed := range touched {
		// A cited folder is touched with any file in it.
		if slices.ContainsFunc(t.Paths, func(p string) bool { return changed == p || strings.HasPrefix(changed, p+"/") }) {
			return false
		}
	}
	return touched != nil
}

// finish takes a trail from the last commit on to the work tree.
func (m *Marker) finish(a anchor.Anchor, t *trail) anchor.Place {
	if t.Uncommitted && a.First == 0 {
		return anchor.Place{Path: a.Path} // a planned file, or another repository's: nothing has gone
	}
	if m.At != "" || t.End.State == vault.CodeGone && !t.Uncommitted {
		return t.End
	}
	place, exists := m.look(a, t.End.Path)
	if place.State != vault.CodeGone {
		return place
	}
	if index := m.Repo.IndexStamp(); !exists && !t.Uncommitted {
		if t.Sparse != "" && t.Sparse == index {
			return t.End
		}
		if outside, _ := m.Repo.OutsideCheckout(m.searching(), t.End.Path); outside {
			t.Sparse = index
			return t.End
		}
	}
	// Code that was never committed is often gone for good, and hooks cannot
	// run `git status` for it every time.
	state := m.Repo.IndexStamp() + repo.Stamp(m.abs(path.Dir(place.Path))) + repo.Stamp(m.abs(place.Path))
	if m.Hurried && t.Uncommitted && t.Searched == state {
		return place
	}
	moved, found, err := m.amongPending(a, place.Path, exists, t.Head)
	if t.Searched = ""; found {
		return moved
	} else if err == nil {
		t.Searched = state
	}
	return place
}

// maxMoves is how many times lines are followed from one file to another.
const maxMoves = 16

// follow works out the trail of a's lines through the commits up to head.
func (m *Marker) follow(a anchor.Anchor, n *vault.Note, head string) (trail, error) {
	t := trail{Shallow: m.Repo.ShallowStamp(), Uncommitted: true}
	for at := a.Path; at != "" && !slices.Contains(t.Paths, at) && len(t.Paths) < maxMoves; {
		t.Paths = append(t.Paths, at)
		file, err := m.committed(head, at)
		if errors.Is(err, errUnreadable) { // sparse and partial: there is no telling
			t.End, t.Uncommitted = anchor.Place{Path: at}, false
			return t, nil
		} else if err != nil {
			return t, err
		}
		if t.End = Find(a, at, file); t.End.State != vault.CodeGone || head == "" {
			t.Uncommitted = head == ""
			return t, nil
		}
		loss, err := m.lossOf(a, at, head)
		if err != nil {
			return t, err
		}
		if loss != nil {
			t.Uncommitted = false
		} else if t.Uncommitted && a.First > 0 && n.Path != "" && !n.InInbox() {
			// A squash or a shallow clone hides a move. The lines then
			// arrive, in their new file, with the note.
			t.Paths = append(t.Paths, n.Path)
			if loss, err = m.arrivalOf(n.Path, head); err != nil {
				return t, err
			}
		}
		if loss == nil {
			break
		}
		if at, err = m.heir(a, at, *loss); err != nil {
			return t, err
		}
	}
	return t, nil
}

// lossOf returns the newest commit that took a's lines out of the file at
// path, or else the newest that removed the file.
func (m *Marker) lossOf(a anchor.Anchor, path, head string) (*repo.Revision, error) {
	var loss *repo.Revision
	var failed error
	err := m.Repo.Revisions(m.searching(), head, path, func(commit repo.Revision) bool {
		var before *anchor.File
		if before, failed = m.committed(commit.Parent, path); errors.Is(failed, errUnreadable) {
			before, failed = nil, nil
		}
		if Find(a, path, before).State != vault.CodeGone {
			loss = &commit
			return false
		}
		if _, err := m.history().Stat(commit.Hash, path); loss == nil && errors.Is(err, fs.ErrNotExist) {
			loss = &commit
			return a.Distinct() // other lines cannot have left before the file did
		}
		return failed == nil
	})
	return loss, errors.Join(err, failed)
}

// arrivalOf returns the commit that added the file at path.
func (m *Marker) arrivalOf(path, head string) (arrival *repo.Revision, err error) {
	err = m.Repo.Revisions(m.searching(), head, path, func(commit repo.Revision) bool {
		_, err := m.history().Stat(commit.Parent, path)
		arrival = &commit
		return err == nil
	})
	return arrival, err
}

// errUnreadable says that a commit has a file whose content this clone lacks.
var errUnreadable = errors.New("the file's content is not in this clone")

// committed returns a file of a commit, or nil if the commit has none. A
// folder counts as an empty file.
func (m *Marker) committed(commit, path string) (*anchor.File, error) {
	entry, err := m.history().Stat(commit, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if entry.IsDir {
		return anchor.Scan(nil), nil
	}
	data, err := m.history().Blob(entry.Hash)
	if err != nil {
		if err = m.searching().Err(); err == nil {
			err = errUnreadable
		}
		return nil, err
	}
	return anchor.Scan(data), nil
}

func (m *Marker) history() *repo.Objects {
	m.searching()
	return m.objects
}

// searching returns the context of the search for lost lines, whose time
// starts to run with the first call.
func (m *Marker) searching() context.Context {
	if m.search == nil {
		limit := patientSearch
		if m.Hurried {
			limit = hurriedSearch
		}
		m.search, m.stopSearch = context.WithTimeout(context.Background(), limit)
		m.objects = m.Repo.Objects(m.search)
		if m.At != "" {
			// These are the files themselves, not a search that may be cut short.
			m.objects = m.Repo.Objects(context.Background()).Online()
		}
	}
	return m.search
}
