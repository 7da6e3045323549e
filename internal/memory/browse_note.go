package memory

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/internal/scrub"
	"memvault/internal/textutil"
	"memvault/vault"
)

// What one note's page shows at most.
const (
	mostRelated  = 30
	mostExcerpts = 8
	excerptLines = 80
	excerptBytes = 16 << 10
)

// A Detail is a whole note with all that surrounds it.
type Detail struct {
	*vault.Note
	// Outgoing are the notes that it links to, and Incoming those that link to it.
	Outgoing, Incoming []*vault.Note
	// Successors supersede it. Chain is those, the notes that it supersedes and
	// so on, with itself, oldest first; it is empty if there are no others.
	Successors, Chain []*vault.Note
	Excerpts          []Excerpt
}

// An Excerpt is a note's anchored lines as they are today.
type Excerpt struct {
	anchor.Location
	Text string
}

// Detail returns the note that id stands for.
func (b *Browser) Detail(id string) (*Detail, error) {
	d, err := b.r.resolve(id)
	if err != nil {
		return nil, err
	}
	n, err := b.r.whole(d)
	if err != nil {
		return nil, err
	}
	outgoing, incoming := links(d, n)
	detail := &Detail{
		Note: n, Outgoing: b.newest(outgoing, mostRelated), Incoming: b.newest(incoming, mostRelated),
		Successors: b.Named(n.SupersededBy, mostRelated), Excerpts: b.excerpts(n),
	}
	if chain := b.reach(d, mostRelated, kin); len(chain) > 1 {
		slices.SortFunc(chain, index.Doc.Compare)
		detail.Chain = b.newest(chain, mostRelated)
	}
	return detail, nil
}

// History returns the note that id stands for and its commits, newest first.
func (b *Browser) History(id string) (*vault.Note, []repo.Revision, error) {
	notes, err := b.Around(id, 1)
	if err != nil {
		return nil, nil, err
	}
	commits, err := b.r.m.History(notes[0])
	return notes[0], commits, err
}

// Named returns the newest notes that go by any of the names, oldest first.
func (b *Browser) Named(references []string, limit int) []*vault.Note {
	return b.newest(referredTo(b.r.Set, references), limit)
}

// Follow returns the id of the note that a link in from leads to, or "". Of
// several with one name, it takes the one at the path given.
func (b *Browser) Follow(from *vault.Note, destination string) string {
	docs := referredTo(b.r.Set, []string{destination})
	if len(docs) == 0 || strings.Contains(destination, "://") {
		return ""
	}
	file, _, _ := strings.Cut(destination, "#")
	file = strings.TrimSuffix(file, ".md") + ".md"
	exact := slices.IndexFunc(docs, func(d index.Doc) bool {
		return d.Name() == path.Join(path.Dir(from.Name), file) || d.Name() == strings.TrimPrefix(file, "/")
	})
	return docs[max(exact, 0)].ID()
}

// Around returns the note that id stands for, and then the nearest by links,
// supersession and session.
func (b *Browser) Around(id string, limit int) ([]*vault.Note, error) {
	d, err := b.r.resolve(id)
	if err != nil {
		return nil, err
	}
	docs := b.reach(d, limit, func(d index.Doc, n *vault.Note) []index.Doc {
		outgoing, incoming := links(d, n)
		return slices.Concat(kin(d, n), outgoing, incoming, b.r.Having(index.FieldSession, cmp.Or(n.Session, n.ID)))
	})
	if notes := b.r.cards(slices.Values(docs), 0, 0); len(notes) > 0 {
		return notes, nil
	}
	return nil, &NotFoundError{id}
}

// reach returns start and what can be reached from it, nearest first.
func (b *Browser) reach(start index.Doc, limit int, next func(index.Doc, *vault.Note) []index.Doc) []index.Doc {
	docs := []index.Doc{start}
	for i := 0; i < len(docs) && len(docs) < limit; i++ {
		n := docs[i].Note()
		if n == nil {
			continue
		}
		for _, d := range next(docs[i], n) {
			if len(docs) < limit && !slices.Contains(docs, d) {
				docs = append(docs, d)
			}
		}
	}
	return docs
}

func kin(d index.Doc, n *vault.Note) []index.Doc {
	return append(referredTo(index.Set{d.Index()}, n.Supersedes), successors(d, n)...)
}

func referredTo(notes index.Set, references []string) []index.Doc {
	keys := make([]string, len(references))
	for i, reference := range references {
		keys[i] = vault.LinkKey(reference)
	}
	return notes.Having(index.FieldKey, keys...)
}

// newest returns the notes of the last few docs.
func (b *Browser) newest(docs []index.Doc, limit int) []*vault.Note {
	return b.r.cards(slices.Values(docs), max(len(docs)-limit, 0), 0)
}

func (b *Browser) excerpts(n *vault.Note) []Excerpt {
	var excerpts []Excerpt
	for _, place := range b.r.places(n) {
		if place.First == 0 && place.State != vault.CodeGone || len(excerpts) == mostExcerpts {
			continue
		}
		excerpts = append(excerpts, Excerpt{place, b.r.m.linesAt(place)})
	}
	return excerpts
}

// linesAt returns the redacted text at a place. A stranger's note can name any
// file, so it returns "" for one that capture ignores, even through a symlink.
func (m *Memory) linesAt(place anchor.Location) string {
	target, err := fsutil.Resolve(filepath.Join(m.Root, filepath.FromSlash(place.Path)))
	file, inside := m.relative(target)
	if err != nil || !inside || place.First == 0 || scrub.IsPrivate(strings.ToLower(file), m.Config.Capture.IgnorePaths) {
		return ""
	}
	data, err := gitstate.ReadCode(m.Root, file)
	if err != nil {
		return ""
	}
	lines := strings.Split(textutil.Decode(data), "\n")
	last := min(place.Last, place.First+excerptLines-1, len(lines))
	return textutil.Clip(m.Scrub(strings.Join(lines[min(place.First-1, last):last], "\n")), excerptBytes)
}
