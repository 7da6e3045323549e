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

// follow works out the history of a's lines through the commits up to head.
func (l *Locator) follow(a anchor.Anchor, n *vault.Note, head string) (moveHistory, error) {
	h := moveHistory{Shallow: l.Repo.ShallowSig(), Uncommitted: true}
	mayBeCommitted := n.Path != "" && !n.InInbox()
	for at := a.Path; at != "" && !slices.Contains(h.Paths, at) && len(h.Paths) < maxMoves; {
		h.Paths = append(h.Paths, at)
		file, err := l.fileAt(head, at)
		if errors.Is(err, errUnreadable) { // sparse and partial: there is no telling
			h.End = anchor.Location{Path: at}
			h.Lost, h.Uncommitted = false, false
			return h, nil
		} else if err != nil {
			return h, err
		}
		h.End = Find(a, at, file)
		h.Lost = h.End.Lost()
		if !h.Lost || head == "" {
			h.Uncommitted = head == ""
			return h, nil
		}
		removal, err := l.removingCommit(a, at, head)
		if err != nil {
			return h, err
		}
		if removal != nil {
			h.Uncommitted = false
		} else if h.Uncommitted && a.First > 0 && mayBeCommitted {
			// A squash or a shallow clone hides a move. The lines then
			// arrive, in their new file, with the note.
			h.Paths = append(h.Paths, n.Path)
			if removal, err = l.addingCommit(n.Path, head); err != nil {
				return h, err
			}
		}
		if removal == nil {
			break
		}
		from := at
		at, err = l.committedMoveTarget(a, from, *removal)
		if err == nil && at == "" && !h.Uncommitted {
			h.CopyUnsought = !l.mayLookForCopies()
			if !h.CopyUnsought {
				at, err = l.splitMoveTarget(a, from, *removal, head)
			}
		}
		if err != nil {
			return h, err
		}
	}
	return h, nil
}

// removingCommit returns the newest commit that took a's lines out of the file at
// path, or else the newest that removed the file.
func (l *Locator) removingCommit(a anchor.Anchor, path, head string) (*repo.Revision, error) {
	var removal *repo.Revision
	var failed error
	err := l.revisions(head, path, func(commit repo.Revision) bool {
		before, err := l.fileAt(commit.Parent, path)
		if !errors.Is(err, errUnreadable) {
			failed = err
		}
		if !Find(a, path, before).Lost() {
			removal = &commit
			return false
		}
		if _, err := l.objectReader().Stat(commit.Hash, path); removal == nil && errors.Is(err, fs.ErrNotExist) {
			removal = &commit
			return a.Traceable() // other lines cannot be followed if they left before the file did
		}
		return failed == nil
	})
	return removal, errors.Join(err, failed)
}

// addingCommit returns the commit that added the file at path.
func (l *Locator) addingCommit(path, head string) (addition *repo.Revision, err error) {
	err = l.revisions(head, path, func(commit repo.Revision) bool {
		_, err := l.objectReader().Stat(commit.Parent, path)
		addition = &commit
		return err == nil
	})
	return addition, err
}

// revisions is repo.Revisions, but walks no stretch of a file's history twice,
// however many anchors are in the file.
func (l *Locator) revisions(head, path string, visit func(repo.Revision) bool) error {
	seen := l.logs[path]
	for _, commit := range seen {
		if commit.Hash == "" || !visit(commit) {
			return nil
		}
	}
	more, skip := true, len(seen)
	err := l.Repo.Log().Revisions(l.searchContext(), head, path, func(commit repo.Revision) bool {
		skip--
		if skip < 0 {
			l.logs[path] = append(l.logs[path], commit)
			more = visit(commit)
		}
		return more
	})
	if err == nil && more {
		l.logs[path] = append(l.logs[path], repo.Revision{}) // the end
	}
	return err
}

// errUnreadable says that a commit has a file whose content this clone lacks.
var errUnreadable = errors.New("the file's content is not in this clone")

// fileAt returns a file of a commit, or nil if the commit has none. A
// folder counts as an empty file.
func (l *Locator) fileAt(commit, path string) (*anchor.File, error) {
	entry, err := l.objectReader().Stat(commit, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if entry.IsDir {
		return anchor.Scan(nil), nil
	}
	if file, known := l.committed[entry.Hash]; known {
		return file, nil
	}
	data, err := l.objectReader().Blob(entry.Hash)
	if err != nil {
		return nil, cmp.Or(l.searchContext().Err(), errUnreadable)
	}
	l.committedBytes += len(data)
	if l.committedBytes > maxFileSize {
		l.committedBytes = len(data)
		clear(l.committed)
	}
	l.committed[entry.Hash] = anchor.Scan(data)
	return l.committed[entry.Hash], nil
}

func (r *request) objectReader() *repo.Objects {
	r.searchContext()
	return r.objects
}

func (r *request) searchTimeout() time.Duration {
	if r.NoWait {
		return hookSearchTimeout
	}
	return commandSearchTimeout
}

// searchContext returns the context of the search for lost lines, whose time
// starts to run with the first call.
func (r *request) searchContext() context.Context {
	if r.search == nil {
		r.search, r.stopSearch = context.WithTimeout(r.ctx, r.searchTimeout())
		r.objects = r.Repo.Objects(r.search)
		if r.At != "" {
			// These are the files themselves, not a search that may be cut short.
			r.objects = r.Repo.Objects(r.ctx).Online()
		}
	}
	return r.search
}
