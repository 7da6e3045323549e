package memory

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"memvault/index"
	"memvault/internal/gitstate"
	"memvault/vault"
)

// A reader is the index, open for one request, and turns what it finds into
// notes with everything computed.
type reader struct {
	index.Set
	m *Memory
	// others mark the notes of other vaults.
	others map[*Memory]*reader
	// marker asks git about notes, and doubted says that it has failed to.
	marker  *gitstate.Resolver
	doubted bool
}

// read calls use with an index that is up to date. It may call it twice.
func (m *Memory) read(care index.Freshness, use func(*reader) error) error {
	return m.readSources(care, func(set index.Set) error {
		r := &reader{Set: set, m: m}
		defer r.close()
		err := use(r)
		if set[0].Behind {
			cmp.Or(m.home, m).behind = true
		}
		return err
	})
}

// Refresh brings the index on disk up to date.
func (m *Memory) Refresh(care index.Freshness) error {
	return m.read(care, func(*reader) error { return nil })
}

func (m *Memory) indexOptions(care index.Freshness) index.Options {
	options := index.Options{
		Vault: m.Vault, Dir: filepath.Join(m.State.Worktree, "index"), Vectors: m.vectorsDir(), Freshness: care,
		Progress: func(done, total int) { m.ReportProgress("indexing", done, total) },
	}
	if m.Repo != nil {
		firstCommits := sync.OnceValue(func() map[string]time.Time {
			times, _ := m.Repo.FirstCommitTimes(m.PathOf("")) // without them, files' own times serve
			return times
		})
		options.FirstCommit = func(name string) time.Time { return firstCommits()[m.PathOf(name)] }
	}
	return options
}

// card returns a note without its body, or nil if it has just been deleted.
func (r *reader) card(d index.Doc) *vault.Note {
	n := d.Note()
	if n != nil {
		r.mark(d, n)
	}
	return n
}

// whole returns a note with its body.
func (r *reader) whole(d index.Doc) (*vault.Note, error) {
	n, err := readWhole(d)
	if err == nil {
		r.mark(d, n)
	}
	return n, err
}

// wholes is whole for many notes, which it reads on several cores.
func (r *reader) wholes(docs iter.Seq[index.Doc]) iter.Seq2[*vault.Note, error] {
	type result struct {
		note *vault.Note
		err  error
	}
	load := func(d index.Doc) result {
		n, err := readWhole(d)
		return result{n, err}
	}
	return func(yield func(*vault.Note, error) bool) {
		for d, read := range index.ReadAhead(docs, load) {
			if read.err == nil {
				r.mark(d, read.note)
			}
			if !yield(read.note, read.err) {
				return
			}
		}
	}
}

func readWhole(d index.Doc) (*vault.Note, error) {
	n, err := d.Index().Vault.Read(d.Name())
	if err == nil {
		n.Created = cmp.Or(n.Created, d.Created())
	}
	return n, err
}

// cards returns a page of notes, or with a limit of 0 all from offset on.
func (r *reader) cards(docs iter.Seq[index.Doc], offset, limit int) []*vault.Note {
	notes := []*vault.Note{}
	for d := range docs {
		if offset > 0 {
			offset--
		} else if n := r.card(d); n != nil {
			if notes = append(notes, n); len(notes) == limit {
				break
			}
		}
	}
	return notes
}

// mark fills in what is computed about a note that is about to be shown.
func (r *reader) mark(d index.Doc, n *vault.Note) {
	defer r.m.expose(n)
	if r.markOther(d, n) {
		return
	}
	n.Path, n.Project = r.m.PathOf(n.Name), r.m.Project()
	for _, successor := range successors(d, n) {
		n.SupersededBy = append(n.SupersededBy, successor.ID())
	}
	r.markFromGit(d, n)
}

// hidden reports whether a marked note is out of automatic recall.
func (r *reader) hidden(d index.Doc, n *vault.Note) bool {
	return n.Locked || n.Retired() || r.displaced(d, n)
}

// successors returns the notes that supersede n, oldest first. A proposal that
// was rejected supersedes nothing.
func successors(d index.Doc, n *vault.Note) []index.Doc {
	docs := index.Set{d.Index()}.Having(index.FieldSupersedes, n.Keys()...)
	return slices.DeleteFunc(docs, func(successor index.Doc) bool {
		other := successor.Note()
		return successor == d || other == nil || strings.HasPrefix(other.Status, "rejected")
	})
}

// reread returns the note that has just been written, as a reader finds it.
func (m *Memory) reread(name string) (n *vault.Note, err error) {
	err = m.read(index.Hook, func(r *reader) error {
		for _, d := range r.Having(index.FieldKey, vault.LinkKey(name)) {
			if d.Name() == name {
				n, err = r.whole(d)
				return err
			}
		}
		// A large vault may not be indexed yet.
		if n, err = m.Vault.Read(name); err == nil {
			n.Path, n.Project = m.PathOf(name), m.Project()
		}
		return err
	})
	return n, err
}

// Reindex builds the index from nothing, and returns the number of notes.
func (m *Memory) Reindex() (count int, err error) {
	return index.Rebuild(m.indexOptions(index.Verify))
}
