package memory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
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

// Show returns whole notes, with their links and backlinks. It also finds those
// that were merged since this branch was cut.
func (v *View) Show(ids ...string) ([]*Result, error) {
	results := make([]*Result, len(ids))
	for i, id := range ids {
		d, err := v.Resolve(id)
		if _, unknown := errors.AsType[*NotFoundError](err); unknown {
			if merged := v.loadMerged(id); merged != nil {
				results[i] = merged
				continue
			}
		}
		if err == nil {
			results[i], err = v.loadLinked(d)
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (v *View) loadLinked(d index.Doc) (*Result, error) {
	n, err := d.Read()
	if err != nil {
		return nil, err
	}
	outgoing, incoming := Links(d, n)
	r := v.Present(d, n)
	r.Links, r.Backlinks = idsOf(outgoing), idsOf(incoming)
	r.TimesLearnt = TimesLearnt(d)
	if d.IsDocument() {
		return r, v.loadDocument(d, r)
	}
	return r, nil
}

// TimesLearnt counts the session that wrote a note and each that had to learn its
// lesson again, or returns 0 if none had to.
func TimesLearnt(d index.Doc) int {
	if again := len(index.Set{d.Index()}.Having(index.FieldRelearnt, d.ID())); again > 0 {
		return 1 + again
	}
	return 0
}

// Resolve finds the one note that a user means: by its id, else by an alias or
// its file, else by the start of its id.
func (v *View) Resolve(id string) (index.Doc, error) {
	id = strings.TrimSpace(id)
	docs := v.notes.Having(index.FieldID, id)
	if len(docs) == 0 {
		docs = named(v.notes, id)
	}
	if len(docs) == 0 && strings.Trim(id, "S0123456789") == "" {
		docs = named(v.notes, "#"+id) // an id from claude-mem
	}
	if prefix := strings.TrimPrefix(id, "#"); len(docs) == 0 && len(prefix) >= vault.MinPrefix {
		docs = v.notes.Having(index.FieldID, slices.Collect(maps.Keys(v.notes.Values(index.FieldID, prefix)))...)
	}
	switch len(docs) {
	case 0:
		return index.Doc{}, &NotFoundError{id}
	case 1:
		return docs[0], nil
	}
	ambiguous := &AmbiguousError{ID: id}
	for _, r := range v.Headers(slices.Values(docs), 10) {
		ambiguous.Candidates = append(ambiguous.Candidates, r.ID+"  "+r.Path)
	}
	return index.Doc{}, ambiguous
}

// ResolveTarget is Resolve for a note that is to be changed or removed, so it does
// not guess: what names one note that is gone must not come to mean another.
func (v *View) ResolveTarget(id string) (index.Doc, error) {
	d, err := v.resolveExactly(strings.TrimSpace(id))
	if _, unknown := errors.AsType[*NotFoundError](err); unknown || err == nil && d.IsDocument() {
		if refusal := v.refuseDocument(id); refusal != nil {
			return index.Doc{}, refusal
		}
		return index.Doc{}, cmp.Or(v.refuseElsewhere(id), err, error(&NotFoundError{id}))
	}
	return d, err
}

func (v *View) resolveExactly(id string) (index.Doc, error) {
	d, err := v.Resolve(id)
	if err != nil || strings.EqualFold(d.ID(), id) {
		return d, err
	}
	// Ids that people choose run in series, as adr-1 and adr-12 do. Random ones do not.
	isGuess := !vault.IsGeneratedID(d.ID()) && !slices.Contains(named(v.notes, id), d) && !slices.Contains(named(v.notes, "#"+id), d)
	isElsewhere := vault.IsNote(path.Base(vault.CleanPath(id))) && !canName(id, d.Name())
	if isGuess || isElsewhere || v.env.State.Removed().IDs()[strings.ToLower(id)] {
		return index.Doc{}, fmt.Errorf("%w (to change %s, give its whole id)", &NotFoundError{id}, d.ID())
	}
	return d, nil
}

// canName reports whether a typed path and a note's name can be the same file.
func canName(typed, name string) bool {
	typed, name = "/"+strings.ToLower(vault.CleanPath(typed)), "/"+strings.ToLower(name)
	return strings.HasSuffix(typed, name) || strings.HasSuffix(name, typed)
}

// named returns the notes with an alias or a file name. A title is not enough
// to edit or remove a note by.
func named(notes index.Set, reference string) []index.Doc {
	key := vault.LinkKey(reference)
	docs := slices.DeleteFunc(notes.Having(index.FieldKey, key), func(d index.Doc) bool {
		if d.IsDocument() {
			_, section := vault.DocumentOf(d.Name())
			if _, wanted := vault.DocumentOf(reference); section != wanted {
				return true
			}
		}
		n := d.Note()
		return n == nil || !slices.Contains(n.Keys(), key)
	})
	// Of a.md and inbox/a.md, the path inbox/a.md means the second.
	var best []index.Doc
	for _, d := range docs {
		matches := strings.Contains(reference, "/") && strings.HasSuffix("/"+vault.CleanPath(reference), path.Join("/", d.Name()))
		if matches && (best == nil || len(d.Name()) > len(best[0].Name())) {
			best = []index.Doc{d}
		}
	}
	if best != nil {
		return best
	}
	return docs
}

// Links returns the other notes that n, which was read from d, links to, and
// those that link to it.
func Links(d index.Doc, n *vault.Note) (outgoing, incoming []index.Doc) {
	others := func(field index.Field, keys []string) []index.Doc {
		return slices.DeleteFunc(d.Index().Joined().Having(field, keys...), func(other index.Doc) bool { return other == d })
	}
	outgoing = slices.DeleteFunc(others(index.FieldKey, n.Targets), index.Doc.IsSection)
	if d.IsDocument() {
		// An opening leads to its sections, and they back to it.
		parts := d.Sections()
		if d.IsSection() {
			return append(parts[:1], outgoing...), nil
		}
		outgoing = append(parts[1:], outgoing...)
	}
	return outgoing, others(index.FieldLink, append(n.Keys(), vault.LinkKey(n.Title)))
}
