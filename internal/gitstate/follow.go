package gitstate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"memvault/internal/anchor"
	"memvault/internal/repo"
	"memvault/vault"
)

// maxMoves is how many times lines are followed from one file to another.
const maxMoves = 16

// follow works out the trail of a's lines through the commits up to head.
func (m *Resolver) follow(a anchor.Anchor, n *vault.Note, head string) (trail, error) {
	t := trail{Shallow: m.Repo.ShallowSig(), Uncommitted: true}
	for at := a.Path; at != "" && !slices.Contains(t.Paths, at) && len(t.Paths) < maxMoves; {
		t.Paths = append(t.Paths, at)
		file, err := m.committed(head, at)
		if errors.Is(err, errUnreadable) { // sparse and partial: there is no telling
			t.End = anchor.Location{Path: at}
			t.Lost, t.Uncommitted = false, false
			return t, nil
		} else if err != nil {
			return t, err
		}
		t.End = Find(a, at, file)
		t.Lost = t.End.Lost()
		if !t.Lost || head == "" {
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
		at, err = m.heir(a, at, *loss)
		if err != nil {
			return t, err
		}
	}
	return t, nil
}

// lossOf returns the newest commit that took a's lines out of the file at
// path, or else the newest that removed the file.
func (m *Resolver) lossOf(a anchor.Anchor, path, head string) (*repo.Revision, error) {
	var loss *repo.Revision
	var failed error
	err := m.revisions(head, path, func(commit repo.Revision) bool {
		before, err := m.committed(commit.Parent, path)
		if !errors.Is(err, errUnreadable) {
			failed = err
		}
		if !Find(a, path, before).Lost() {
			loss = &commit
			return false
		}
		if _, err := m.history().Stat(commit.Hash, path); loss == nil && errors.Is(err, fs.ErrNotExist) {
			loss = &commit
			return a.Traceable() // other lines cannot be followed if they left before the file did
		}
		return failed == nil
	})
	return loss, errors.Join(err, failed)
}

// arrivalOf returns the commit that added the file at path.
func (m *Resolver) arrivalOf(path, head string) (arrival *repo.Revision, err error) {
	err = m.revisions(head, path, func(commit repo.Revision) bool {
		_, err := m.history().Stat(commit.Parent, path)
		arrival = &commit
		return err == nil
	})
	return arrival, err
}

// revisions is repo.Revisions, but walks no stretch of a file's history twice,
// however many anchors are in the file.
func (m *Resolver) revisions(head, path string, visit func(repo.Revision) bool) error {
	seen := m.logs[path]
	for _, commit := range seen {
		if commit.Hash == "" || !visit(commit) {
			return nil
		}
	}
	more, skip := true, len(seen)
	err := m.Repo.Revisions(m.searching(), head, path, func(commit repo.Revision) bool {
		skip--
		if skip < 0 {
			m.logs[path] = append(m.logs[path], commit)
			more = visit(commit)
		}
		return more
	})
	if err == nil && more {
		m.logs[path] = append(m.logs[path], repo.Revision{}) // the end
	}
	return err
}

// errUnreadable says that a commit has a file whose content this clone lacks.
var errUnreadable = errors.New("the file's content is not in this clone")

// committed returns a file of a commit, or nil if the commit has none. A
// folder counts as an empty file.
func (m *Resolver) committed(commit, path string) (*anchor.File, error) {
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
		return nil, cmp.Or(m.searching().Err(), errUnreadable)
	}
	return anchor.Scan(data), nil
}

func (m *Resolver) history() *repo.Objects {
	m.searching()
	return m.objects
}

func (m *Resolver) patience() time.Duration {
	if m.NoWait {
		return hurriedSearch
	}
	return patientSearch
}

// searching returns the context of the search for lost lines, whose time
// starts to run with the first call.
func (m *Resolver) searching() context.Context {
	if m.search == nil {
		m.search, m.stopSearch = context.WithTimeout(context.Background(), m.patience())
		m.objects = m.Repo.Objects(m.search)
		if m.At != "" {
			// These are the files themselves, not a search that may be cut short.
			m.objects = m.Repo.Objects(context.Background()).Online()
		}
	}
	return m.search
}
