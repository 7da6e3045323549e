package memory

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A NotFoundError says that no note has an id.
type NotFoundError struct {
	ID string
}

func (e *NotFoundError) Error() string {
	if len(e.ID) < vault.MinPrefix {
		return fmt.Sprintf("no note has the id %q; a prefix needs %d characters or more", e.ID, vault.MinPrefix)
	}
	return fmt.Sprintf("no note has the id %q; search to find it", textutil.Clip(e.ID, 80))
}

// An AmbiguousError says that an id could mean several notes.
type AmbiguousError struct {
	ID         string
	Candidates []string
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%q could be several notes; give more of the id, or the path:\n  %s", e.ID, strings.Join(e.Candidates, "\n  "))
}

// Show returns whole notes, with their links and backlinks.
func (m *Memory) Show(ids ...string) ([]*vault.Note, error) {
	return m.each(ids, func(r *reader, d index.Doc) (*vault.Note, error) {
		n, err := r.whole(d)
		if err == nil {
			outgoing, incoming := links(d, n)
			n.Links, n.Backlinks = idsOf(outgoing), idsOf(incoming)
		}
		return n, err
	})
}

// Find returns notes without their bodies.
func (m *Memory) Find(ids ...string) ([]*vault.Note, error) {
	return m.each(ids, func(r *reader, d index.Doc) (*vault.Note, error) { return r.card(d), nil })
}

func (m *Memory) each(ids []string, load func(*reader, index.Doc) (*vault.Note, error)) ([]*vault.Note, error) {
	notes := make([]*vault.Note, len(ids))
	if len(ids) == 0 {
		return notes, nil
	}
	err := m.read(index.Stat, func(r *reader) error {
		for i, id := range ids {
			d, err := r.resolve(id)
			if err == nil {
				notes[i], err = load(r, d)
			} else if _, unknown := errors.AsType[*NotFoundError](err); unknown && m.home != nil {
				// Only a read-only Memory may be handed a note that has no file here.
				if notes[i] = r.showMerged(id); notes[i] != nil {
					continue
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return notes, err
}

// resolve finds the one note that a user means: by its id, else by an alias or
// its file, else by the start of its id.
func (r *reader) resolve(id string) (index.Doc, error) {
	id = strings.TrimSpace(id)
	docs := r.Having(index.FieldID, id)
	if len(docs) == 0 {
		docs = r.named(id)
	}
	if len(docs) == 0 && strings.Trim(id, "S0123456789") == "" {
		docs = r.named("#" + id) // an id from claude-mem
	}
	if prefix := strings.TrimPrefix(id, "#"); len(docs) == 0 && len(prefix) >= vault.MinPrefix {
		docs = r.Having(index.FieldID, slices.Collect(maps.Keys(r.Values(index.FieldID, prefix)))...)
	}
	switch len(docs) {
	case 0:
		return index.Doc{}, &NotFoundError{id}
	case 1:
		return docs[0], nil
	}
	ambiguous := &AmbiguousError{ID: id}
	for _, n := range r.cards(slices.Values(docs), 0, 10) {
		ambiguous.Candidates = append(ambiguous.Candidates, n.ID+"  "+n.Path)
	}
	return index.Doc{}, ambiguous
}

// named returns the notes with an alias or a file name. A title is not enough
// to edit or remove a note by.
func (r *reader) named(reference string) []index.Doc {
	key := vault.LinkKey(reference)
	docs := slices.DeleteFunc(r.Having(index.FieldKey, key), func(d index.Doc) bool {
		n := d.Note()
		return n == nil || !slices.Contains(n.Keys(), key)
	})
	for _, d := range docs {
		if strings.Contains(reference, "/") && strings.HasSuffix("/"+vault.CleanPath(reference), "/"+d.Name()) {
			return []index.Doc{d}
		}
	}
	return docs
}

// links returns the other notes that n links to, and those that link to it.
func links(d index.Doc, n *vault.Note) (outgoing, incoming []index.Doc) {
	others := func(field index.Field, keys []string) []index.Doc {
		return slices.DeleteFunc(index.Set{d.Index()}.Having(field, keys...), func(other index.Doc) bool { return other == d })
	}
	return others(index.FieldKey, n.Targets), others(index.FieldLink, append(n.Keys(), vault.LinkKey(n.Title)))
}

func idsOf(docs []index.Doc) []string {
	var ids []string
	for _, d := range docs {
		ids = append(ids, d.ID())
	}
	return ids
}
